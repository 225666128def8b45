"""Thread affinity and command names, from /proc."""

import re
from collections.abc import Iterable
from functools import lru_cache

from cpumodel.cpuset import CpuSet
from cpumodel.text import clean
from nodeagent.readers.affinity_call import ask_kernel
from nodeagent.readers.source import SourceReader

_ALLOWED_LIST = re.compile(r"^Cpus_allowed_list:[ \t]*(\S+)", re.MULTILINE)
_NAME = re.compile(r"^Name:[ \t]*(.*?)\r?$", re.MULTILINE)


def list_threads(source: SourceReader, pid: int) -> list[str]:
    return list(filter(str.isdecimal, source.subfolders_in_any_order(f"proc/{pid}/task") or ()))


def read_affinity(source: SourceReader, pids: Iterable[int], by_system_call: bool) -> CpuSet | None:
    """The union of all the threads' masks."""
    return CpuSet.union(read_masks(source, pids, by_system_call) or ()) or None


def read_masks(source: SourceReader, pids: Iterable[int], by_system_call: bool) -> set[CpuSet] | None:
    """The distinct masks of all the threads. Threads that vanish are left out; `None` when none is in sight."""
    failures = source.failures
    masks: set[CpuSet | None] = set()
    for pid in filter(None, pids):
        if by_system_call:  # Cheaper than reading `status`.
            masks.update(ask_kernel(map(int, list_threads(source, pid))))
        else:
            masks.update(_skim_masks(source, pid) or _parse_masks(source, pid))
    if source.failures > failures:
        return None  # Part of a union would look like a narrower affinity.
    return set(filter(None, masks)) or None


def read_mask(source: SourceReader, pid: int, by_system_call: bool) -> CpuSet | None:
    """That of the main thread."""
    if by_system_call:
        return next(ask_kernel([pid]))
    files = (f"proc/{pid}/status", f"proc/{pid}/task/{pid}/status")
    return next((mask for file in files if (mask := source.parsed(file, parse_allowed_cpus))), None)


def read_main_masks(source: SourceReader, pids: list[int], by_system_call: bool) -> list[CpuSet | None]:
    """As `read_mask` of each, for processes that were just listed."""
    if by_system_call:
        return list(ask_kernel(pids))
    masks = source.parsed_in_each("proc", list(map(str, pids)), "status", parse_allowed_cpus)
    return [mask or read_mask(source, pid, by_system_call) for pid, mask in zip(pids, masks, strict=True)]


def read_command(source: SourceReader, pid: int) -> str | None:
    name = source.parsed(f"proc/{pid}/comm", str.strip) or source.parsed(f"proc/{pid}/status", _parse_name)
    return clean(name[:64]) if name else None


def parse_allowed_cpus(status: str) -> CpuSet:
    match = _ALLOWED_LIST.search(status, status.rfind("\nCpus_allowed_list:") + 1)  # It is near the end.
    if not match:
        raise ValueError("it has no Cpus_allowed_list")
    return CpuSet.parse(match[1])


def _skim_masks(source: SourceReader, pid: int) -> list[CpuSet]:
    """Thousands of threads share a few masks, so each is parsed once. Nothing if a file is not as the kernel's are."""
    lines = source.root.skim_lines(f"proc/{pid}/task", "status", b"Cpus_allowed_list:")
    try:
        return list(map(_parse_line, lines or ()))
    except ValueError:
        return []


@lru_cache(maxsize=64)
def _parse_line(line: bytes) -> CpuSet:
    return parse_allowed_cpus(line.decode())


def _parse_masks(source: SourceReader, pid: int) -> list[CpuSet | None]:
    folders = [f"proc/{pid}/task/{thread}" for thread in list_threads(source, pid)] or [f"proc/{pid}"]
    return [source.parsed(f"{folder}/status", parse_allowed_cpus) for folder in folders]


def _parse_name(status: str) -> str | None:
    match = _NAME.search(status)
    return match[1] if match else None
