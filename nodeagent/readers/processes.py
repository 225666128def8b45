"""Thread affinity and command names, from /proc."""

import os
import re
from collections.abc import Iterable
from functools import lru_cache

from cpumodel.cpuset import CpuSet
from cpumodel.text import clean
from nodeagent.readers.source import SourceReader

_ALLOWED_LIST = re.compile(r"^Cpus_allowed_list:[ \t]*(\S+)", re.MULTILINE)
_NAME = re.compile(r"^Name:[ \t]*(.*?)\r?$", re.MULTILINE)


def read_affinity(source: SourceReader, pids: Iterable[int], by_system_call: bool) -> CpuSet | None:
    """The union of all the threads' masks."""
    return CpuSet.union(read_masks(source, pids, by_system_call) or ()) or None


def read_masks(source: SourceReader, pids: Iterable[int], by_system_call: bool) -> set[CpuSet] | None:
    """The distinct masks of all the threads. Threads that vanish are left out; `None` when none is in sight."""
    failures = source.failures
    masks: set[CpuSet | None] = set()
    for pid in filter(None, pids):
        threads = [name for name in source.subfolders(f"proc/{pid}/task") or () if name.isdecimal()]
        if by_system_call:  # Nine times cheaper than reading `status`.
            masks.update(_ask_kernel(int(thread)) for thread in threads)
            continue
        files = [f"proc/{pid}/task/{thread}/status" for thread in threads] or [f"proc/{pid}/status"]
        masks.update(source.parsed(file, parse_allowed_cpus) for file in files)
    if source.failures > failures:
        return None  # Part of a union would look like a narrower affinity.
    return set(filter(None, masks)) or None


def read_mask(source: SourceReader, pid: int, by_system_call: bool) -> CpuSet | None:
    """That of the main thread."""
    if by_system_call:
        return _ask_kernel(pid)
    files = (f"proc/{pid}/status", f"proc/{pid}/task/{pid}/status")
    return next((mask for file in files if (mask := source.parsed(file, parse_allowed_cpus))), None)


def read_command(source: SourceReader, pid: int) -> str | None:
    name = source.parsed(f"proc/{pid}/comm", str.strip) or source.parsed(f"proc/{pid}/status", _parse_name)
    return clean(name[:64]) if name else None


def parse_allowed_cpus(status: str) -> CpuSet:
    match = _ALLOWED_LIST.search(status)
    if not match:
        raise ValueError("it has no Cpus_allowed_list")
    return CpuSet.parse(match[1])


def _parse_name(status: str) -> str | None:
    match = _NAME.search(status)
    return match[1] if match else None


def _ask_kernel(thread: int) -> CpuSet | None:
    try:
        return _cpuset_of(frozenset(os.sched_getaffinity(thread)))
    except OSError:
        return None


_cpuset_of = lru_cache(maxsize=32)(CpuSet.of)  # Thousands of threads share a few masks.
