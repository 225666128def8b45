"""The processes outside every pod: which of them are pinned, and where the busy ones run."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import filterfalse, islice
from typing import NamedTuple

from cpumodel.cpuset import CpuSet
from cpumodel.facts.host import FEW_CPUS, MAX_HOST_TASKS, HostProcesses, HostTask
from nodeagent.readers.cgroups import CgroupReading
from nodeagent.readers.processes import list_threads, read_command, read_main_masks, read_mask, read_masks
from nodeagent.readers.source import SourceReader
from nodeagent.roots.base import HostRoot

_KERNEL_THREAD = 0x00200000
_CANNOT_BE_MOVED = 0x04000000
_POD_CGROUP = re.compile(r"kubepods|/pod[0-9a-f-]{32,36}/")
_CONTAINER_ID = re.compile(r"[0-9a-f]{64}")
_BUSY_TICKS_PER_SECOND = 10  # A tenth of a CPU.
_MOST_MASKS = 4


class Stat(NamedTuple):
    flags: int
    ticks: int
    last_cpu: int


@dataclass(slots=True)
class _Process:
    """Kernel threads have no `masks`: the kernel pins them for reasons of its own, and most never run."""

    is_kernel: bool
    main_mask: CpuSet | None = None
    masks: tuple[CpuSet, ...] = ()
    ticks: int | None = None
    thread_ticks: dict[str, int] | None = None
    is_established: bool = False


class HostTaskReader:
    """Each scan reads a process's main thread. The others are read when it is new or has moved, and when refreshed."""

    def __init__(self, root: HostRoot) -> None:
        self._root = root
        self._quiet = SourceReader(root, "")  # Other users' processes may be closed to the agent.
        self._processes: dict[int, _Process] = {}
        self._ignored: set[str] = set()  # Per-CPU kernel threads, and pods' processes that no container lists.
        self._is_first = True

    def read(
        self, readings: dict[str, CgroupReading], online: CpuSet, held: CpuSet, is_refresh: bool
    ) -> HostProcesses | None:
        """`None` unless /proc is the host's, and numbers its processes as the cgroups do."""
        in_pods = {pid for reading in readings.values() for pid in reading.pids}
        by_system_call = self._root.shares_our_pids()
        is_hidden = not in_pods.isdisjoint((0, 1)) or (not in_pods and any(r.populated for r in readings.values()))
        init = None if is_hidden else read_mask(self._quiet, 1, by_system_call)
        if init is None:
            return None
        known, self._processes = self._processes, {}
        for pid in sorted(self._list() - in_pods):
            if process := known.get(pid) or self._meet(pid, readings):
                if self._is_first or (is_refresh and pid in known):
                    process.is_established = True
                self._processes[pid] = process
        self._read_masks(by_system_call, is_refresh)
        self._is_first = False
        tasks = sorted(self._pinned(init & online, online, held), key=lambda task: not task.cpus <= held)
        return HostProcesses(init & online, sorted(tasks[:MAX_HOST_TASKS], key=lambda t: (t.pid, t.cpus.bits)))

    def busy_threads(self, seconds: float) -> set[tuple[int, int]]:
        """The process and the last CPU of each thread that was busy in the `seconds` since the previous call."""
        busy, least = set(), _BUSY_TICKS_PER_SECOND * seconds
        totals = self._quiet.parsed_in_each("proc", list(map(str, self._processes)), "stat", parse_stat)
        for (pid, process), stat in zip(self._processes.items(), totals, strict=True):
            ticks, before = process.ticks, process.thread_ticks or {}
            process.ticks, process.thread_ticks = stat.ticks if stat else None, None
            if stat and ticks is not None and stat.ticks - ticks >= least:
                names = list_threads(self._quiet, pid)
                stats = self._quiet.parsed_in_each(f"proc/{pid}/task", names, "stat", parse_stat)
                threads = {name: one for name, one in zip(names, stats, strict=True) if one}
                process.thread_ticks = {name: one.ticks for name, one in threads.items()}
                busy |= {(pid, s.last_cpu) for n, s in threads.items() if s.ticks - before.get(n, s.ticks) >= least}
        return busy

    @property
    def has_busy_process(self) -> bool:
        return any(process.thread_ticks for process in self._processes.values())

    def is_alive(self, pid: int) -> bool:
        return pid in self._processes

    def command(self, pid: int) -> str:
        return read_command(self._quiet, pid) or "unknown"

    def _list(self) -> set[int]:
        """Less the ignored ones, which are forgotten once they are gone."""
        folders = self._quiet.subfolders_in_any_order("proc") or []
        names = list(filterfalse(self._ignored.__contains__, folders))
        if len(names) + len(self._ignored) > len(folders):
            self._ignored = self._ignored.intersection(folders)
        return {int(name) for name in filter(str.isdecimal, names) if len(name) < 10}

    def _meet(self, pid: int, readings: dict[str, CgroupReading]) -> _Process | None:
        stat = self._quiet.parsed(f"proc/{pid}/stat", parse_stat)
        if stat and stat.flags & _KERNEL_THREAD:
            is_ignored = bool(stat.flags & _CANNOT_BE_MOVED)
        else:
            is_ignored = self._is_in_pod(pid, readings)
        if is_ignored:
            self._ignored.add(str(pid))
            return None
        return _Process(is_kernel=bool(stat and stat.flags & _KERNEL_THREAD))

    def _is_in_pod(self, pid: int, readings: dict[str, CgroupReading]) -> bool:
        """It may have been born after its cgroup was read. The path lacks what it shares with the agent's own."""
        path = self._quiet.parsed(f"proc/{pid}/cgroup", str) or ""
        return bool(_POD_CGROUP.search(path)) or any(found in readings for found in _CONTAINER_ID.findall(path))

    def _read_masks(self, by_system_call: bool, is_refresh: bool) -> None:
        pids = [pid for pid, process in self._processes.items() if not process.is_kernel]
        for pid, main in zip(pids, read_main_masks(self._quiet, pids, by_system_call), strict=True):
            process = self._processes[pid]
            if is_refresh or main != process.main_mask:
                process.main_mask = main
                process.masks = tuple(read_masks(self._quiet, [pid], by_system_call) or ())

    def _pinned(self, init: CpuSet, online: CpuSet, held: CpuSet) -> Iterator[HostTask]:
        for pid, process in self._processes.items():
            if process.masks in ((), (online,)):
                continue
            # A mask that PID 1 handed down is told once, as its own.
            masks = {mask & online for mask in process.masks} - {online, CpuSet(), *([] if pid == 1 else [init])}
            # A short job elsewhere is not worth a new report.
            told = [m for m in masks if process.is_established or m <= held or (len(m) <= FEW_CPUS and m & held)]
            for mask in islice(sorted(told, key=lambda mask: (not mask & held, len(mask), mask.bits)), _MOST_MASKS):
                yield HostTask(pid, self.command(pid), mask, pinned=True)


def parse_stat(text: str) -> Stat:
    fields = text.rpartition(")")[2].split(None, 37)  # The name before it may hold anything.
    if len(fields) < 37:
        raise ValueError("it is cut short")
    return Stat(int(fields[6]), int(fields[11]) + int(fields[12]), int(fields[36]))
