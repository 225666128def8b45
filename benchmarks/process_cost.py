"""The CPU time and the memory of a running process."""

import re
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil


class Cost(NamedTuple):
    cpu_seconds: float
    memory_bytes: int
    anonymous_bytes: int  # Without the pages of files, which the kernel takes back when it likes.


def cpu_seconds(pid: int) -> float:
    """Of all its threads, to the nanosecond: /proc counts in ticks of 10 ms, too coarse for a process that idles."""
    return time.clock_gettime(~pid << 3 | 2)  # What clock_getcpuclockid(3) gives on Linux.


def peak_memory_bytes(pid: int) -> int:
    (peak_kib,) = re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(peak_kib) * 1024


def cost_with_children(pid: int) -> Cost:
    """Children that have ended count too. Pages that the family shares count once in `memory_bytes`."""
    parent = psutil.Process(pid)
    family, seconds, memory_bytes, anonymous_bytes = [parent, *parent.children(recursive=True)], 0.0, 0, 0
    for process in family:
        with suppress(psutil.NoSuchProcess, OSError):
            ended = process.cpu_times()
            seconds += cpu_seconds(process.pid) + ended.children_user + ended.children_system
            memory = process.memory_info()
            memory_bytes += process.memory_full_info().pss if family[1:] else memory.rss
            anonymous_bytes += memory.rss - memory.shared
    return Cost(seconds, memory_bytes, anonymous_bytes)
