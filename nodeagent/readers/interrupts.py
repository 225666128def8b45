"""How often each device interrupt has fired on each CPU, from /proc/interrupts."""

import re
from array import array
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from cpumodel.facts.host import MAX_INTERRUPTS
from cpumodel.limits import MAX_CPUS
from cpumodel.text import clean
from nodeagent.readers.source import SourceReader

_LIMIT_BYTES = 16 * 2**20
_NUMBER = re.compile(r" *([0-9]{1,9}):")
_WIDTH = 11
_HEADER = re.compile(r"\s*(?:CPU[0-9]{1,4}\s+)+")
# Where x86 has named rows, ARM, RISC-V, POWER and Xen give their timers and IPIs numbers.
_NOT_A_DEVICE = re.compile(
    r"(?:\w+[ _-])*timer\d*|hpet\d+|IPI\S*|(?:resched|callfunc|callfuncsingle|spinlock|irqwork)\d+|arm-pmu|vgic"
)
_TRIGGER = re.compile(r".*(?:\b(?:Edge|Level)|-(?:edge|level|fasteoi|event|virq|ipi))\s+")


class InterruptCounts(NamedTuple):
    """Only the CPUs on which it has ever fired, and their counts: a large machine has a million zeros."""

    name: str
    cpus: "array[int]"
    counts: "array[int]"


def read_interrupts(source: SourceReader) -> dict[int, InterruptCounts] | None:
    return source.parsed_in_parts("proc/interrupts", parse_interrupts, _LIMIT_BYTES)


def parse_interrupts(parts: Iterator[str]) -> dict[int, InterruptCounts] | None:
    first = next(parts, None)
    if first is None:  # A runtime masks the file for unprivileged containers.
        return None
    header = _HEADER.match(first)
    cpus = [int(word[3:]) for word in header[0].split()] if header else []
    if not cpus or max(cpus) >= MAX_CPUS:
        raise ValueError("its first line does not name the CPUs")
    found = {}
    for irq, row in chain.from_iterable(map(_numbered_rows, chain([first], parts))):
        fired, description = _split_aligned(row, len(cpus)) or _split(row, len(cpus))
        if fired is None:
            raise ValueError(f"the line of interrupt {irq} is cut short or malformed")
        if fired and (name := _device_name(description[:512])) is not None:
            on_cpus = array("H", [cpus[place] for place in fired])
            found[irq] = InterruptCounts(name, on_cpus, array("Q", list(map(int, fired.values()))))
    return found


def _numbered_rows(text: str) -> Iterator[tuple[int, str]]:
    """`find` goes through long lines many times faster than a pattern or `split` does."""
    start = 0
    while start < len(text):
        end = found if (found := text.find("\n", start)) >= 0 else len(text)
        if number := _NUMBER.match(text, start, end):
            yield int(number[1]), text[number.end() : end]
        start = end + 1


def _split(row: str, columns: int) -> tuple[dict[int, str] | None, str]:
    """The counts other than zero by column, or `None` if some are missing or bad, and the rest of the row."""
    words = row.split(None, columns)
    fired = {place: word for place, word in enumerate(words[:columns]) if word != "0"}
    is_sound = len(words) >= columns and all(count.isdecimal() and len(count) < 20 for count in fired.values())
    return fired if is_sound else None, "".join(words[columns:])


def _split_aligned(row: str, columns: int) -> tuple[dict[int, str], str] | None:
    """The same, but it steps over runs of zeros. `None` unless the columns are as wide as the kernel makes them."""
    fired: dict[int, str] = {}
    end, zeros, checked = columns * _WIDTH, _zeros(columns), 0
    if not (row.startswith(" ", end) and row.isascii()):
        return None
    # Each column's last two characters tell where the counts are. What lies between is then compared whole.
    units, tens = row[_WIDTH - 1 : end : _WIDTH], row[_WIDTH - 2 : end : _WIDTH]
    differences = (int.from_bytes(units.encode()) ^ zeros.units) | (int.from_bytes(tens.encode()) ^ zeros.tens)
    while differences:
        place = columns - 1 - (differences.bit_length() - 1) // 8
        start = place * _WIDTH
        if not (zeros.row.startswith(row[checked:start]) and row[start] == " "):
            return None
        checked = start + _WIDTH
        fired[place] = count = row[start:checked].lstrip(" ")
        if not count.isdecimal():
            return None
        differences &= (1 << 8 * (columns - 1 - place)) - 1
    return (fired, row[end:].lstrip()) if zeros.row.startswith(row[checked:end]) else None


class _Zeros(NamedTuple):
    """The counts of an interrupt that never fired, and each one's last and last but one character as a byte."""

    row: str
    units: int
    tens: int


@lru_cache(maxsize=1)
def _zeros(columns: int) -> _Zeros:
    return _Zeros("0".rjust(_WIDTH) * columns, int.from_bytes(b"0" * columns), int.from_bytes(b" " * columns))


@lru_cache(maxsize=MAX_INTERRUPTS)
def _device_name(description: str) -> str | None:
    """The handlers come last, after the controller and the trigger."""
    trigger = _TRIGGER.match(description)
    handlers = description[trigger.end() :] if trigger else description.strip().rpartition("  ")[2]
    name = clean(handlers.strip()[:64])
    return None if _NOT_A_DEVICE.fullmatch(name) else name
