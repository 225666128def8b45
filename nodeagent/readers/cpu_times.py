"""How busy each CPU is, from /proc/stat."""

import re

import msgspec

from cpumodel.limits import MAX_CPUS
from cpumodel.wire import UNKNOWN_PERCENT
from nodeagent.readers.source import SourceReader

CpuTimes = dict[int, tuple[int, int]]  # Busy and idle ticks, by CPU.

_LIMIT_BYTES = 4 * 2**20
_CPU_LINE = re.compile(r"^cpu([0-9]{1,12}) (.*)$", re.MULTILINE)
_AS_THE_KERNEL_WRITES = re.compile(r"\ncpu([0-9]{1,4} " + "[0-9]{1,18} " * 8 + ")")


def read_cpu_times(source: SourceReader) -> CpuTimes | None:
    return source.parsed("proc/stat", parse_cpu_times, _LIMIT_BYTES)


def parse_cpu_times(text: str) -> CpuTimes:
    usual = _parse_usual(text)
    if usual and len(usual) == text.count("cpu") - text.startswith("cpu ") and max(usual) < MAX_CPUS:
        return usual
    times = {}
    for cpu, columns in _CPU_LINE.findall(text):
        if int(cpu) >= MAX_CPUS:
            raise ValueError(f"CPU {cpu} is past the limit of {MAX_CPUS} CPUs")
        words = columns.split()[:8]  # Guest time, in the later columns, is already part of user time.
        if len(words) < 4 or not "".join(words).isdecimal() or max(map(len, words)) > 20:
            raise ValueError(f"the line of cpu{cpu} is cut short or malformed")
        ticks = list(map(int, words))
        idle = sum(ticks[3:5])
        times[int(cpu)] = (sum(ticks) - idle, idle)
    if not times:
        raise ValueError("it lists no CPU")
    return times


def _parse_usual(text: str) -> CpuTimes:
    """Read as JSON, thousands of numbers take a fraction of the time that `int` would."""
    rows = "],[".join(_AS_THE_KERNEL_WRITES.findall(text)).replace(" ", ",")
    try:
        numbers = msgspec.json.decode(f"[[{rows}]]".replace(",]", "]"))
        return {
            cpu: (user + nice + system + irq + soft + steal, idle + waiting)
            for cpu, user, nice, system, idle, waiting, irq, soft, steal in numbers
        }
    except ValueError:  # No row, or a leading zero.
        return {}


def busy_percent(before: CpuTimes | None, after: CpuTimes | None) -> bytes:
    """One byte per CPU, indexed by its number. A CPU whose counters did not move is unknown, not idle."""
    if not before or not after:
        return b""
    percent = bytearray([UNKNOWN_PERCENT]) * (max(after) + 1)
    for cpu in before.keys() & after.keys():
        then, now = before[cpu], after[cpu]
        busy, idle = max(0, now[0] - then[0]), max(0, now[1] - then[1])  # Time spent waiting for I/O can go down.
        if busy + idle:
            percent[cpu] = round(100 * busy / (busy + idle))
    return bytes(percent)
