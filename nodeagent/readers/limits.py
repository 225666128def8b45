"""What else is set on a container's cgroups: its quota, its memory nodes, and systemd's own record of its CPUs."""

import re
from collections.abc import Container
from functools import lru_cache
from typing import NamedTuple

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.report import Quota, Source
from cpumodel.text import clean, excerpt
from nodeagent.readers.cgroup_tree import CGROUP_FOLDER, CgroupTree, FoundContainer, read_ahead
from nodeagent.readers.cgroups import CgroupReading
from nodeagent.readers.source import OptionalSource, SourceReader
from nodeagent.readers.sysfs import parse_number
from nodeagent.roots.base import HostRoot

UNITS_FOLDER = "run/systemd/transient"
_DROP_IN = "50-AllowedCPUs.conf"
_V2_MEMORY_NODES = "cpuset.mems.effective"
_ALLOWED_CPUS = re.compile(r"^[ \t]*AllowedCPUs[ \t]*=(.*)$", re.MULTILINE)
_CPU_MAX = re.compile(r"\s*(max|[0-9]{1,15})(?:\s+([1-9][0-9]{0,9}))?\s*")
_USUAL_PERIOD = 100_000
_NO_QUOTA = Quota()


class Limits(NamedTuple):
    quota: Quota | None = None
    memory_nodes: list[int] | None = None
    allowed_cpus: CpuSet | None = None


class LimitReader:
    """These seldom change, so those of a shared container are read again only with its cgroup, or when forgotten."""

    def __init__(self, root: HostRoot) -> None:
        self._root = root
        self._known: dict[str, tuple[CgroupReading, bool, Limits]] = {}

    def forget(self) -> None:
        self._known = {}

    def read(
        self,
        cgroups: SourceReader,
        tree: CgroupTree,
        readings: dict[str, CgroupReading],
        pinned: Container[str],
        written: Container[str] | None,
    ) -> tuple[dict[str, Limits], list[Source]]:
        """By container id. Sandboxes are best left out of `readings`. `written` is as in a scan's context."""
        systemd = OptionalSource(self._root, "systemd")
        units = None if tree.is_v1 else systemd.entries(UNITS_FOLDER)
        quotas = _Quotas(cgroups, tree)
        self._known = {
            one: (was, was_pinned, limits)
            for one, (was, was_pinned, limits) in self._known.items()
            if was == readings.get(one)
            and was_pinned == (one in pinned)
            and not (was_pinned and (written is None or one in written))
        }
        found = {one: limits for one, (_, _, limits) in self._known.items()}
        due = [container for container in tree.containers if container.id in readings and container.id not in found]
        if written is None:  # The tree has just been looked at.
            parents = {one.folder.rpartition("/")[0] for one in due} - {tree.top}
            read_ahead(cgroups, tree, [*parents, *(readings[one.id].folder for one in due)], "cpu.max")
            read_ahead(cgroups, tree, (readings[one.id].folder for one in due if one.id in pinned), _V2_MEMORY_NODES)
            drop_ins = (f"{one.folder.rpartition('/')[2]}.d" for one in due)
            systemd.read_ahead(UNITS_FOLDER, [name for name in drop_ins if units and units.get(name)], _DROP_IN)
        for container in due:
            reading, failures = readings[container.id], cgroups.failures + systemd.failures
            is_pinned = container.id in pinned
            found[container.id] = limits = Limits(
                quotas.tightest(reading.folder),
                _memory_nodes(cgroups, tree, reading.folder) if is_pinned else None,
                _allowed_cpus(systemd, units, tree, container, reading),
            )
            # A difference may be an update that was caught halfway.
            is_steady = limits.allowed_cpus in (None, NO_CPUS, reading.enforced)
            if is_steady and cgroups.failures + systemd.failures == failures:
                self._known[container.id] = reading, is_pinned, limits
        return found, systemd.listing(units is not None)


class _Quotas:
    def __init__(self, source: SourceReader, tree: CgroupTree) -> None:
        self._source = source
        self._tree = tree
        self._known: dict[str, Quota | None] = {}  # Containers share their ancestors.

    def tightest(self, folder: str) -> Quota | None:
        failures, path, quotas = self._source.failures, folder.removeprefix(self._tree.top), []
        while path:
            if path not in self._known:
                self._known[path] = self._read_v1(path) if self._tree.is_v1 else self._read_v2(path)
            quotas.append(self._known[path])
            path = path.rpartition("/")[0]
        known = [quota for quota in quotas if quota]
        if not known or self._source.failures > failures:
            return None
        return min((q for q in known if q.millicores), key=lambda q: q.millicores or 0, default=_NO_QUOTA)

    def _read_v2(self, path: str) -> Quota | None:
        file = f"{self._tree.top}{path}/cpu.max"
        values = self._source.parsed(file, _parse_cpu_max)
        return _quota(file, *values) if values else None

    def _read_v1(self, path: str) -> Quota | None:
        for hierarchy in ("cpu,cpuacct", "cpu"):
            folder = f"{CGROUP_FOLDER}/{hierarchy}{path}"
            if (quota := self._source.parsed(f"{folder}/cpu.cfs_quota_us", parse_number)) is not None:
                period = self._source.parsed(f"{folder}/cpu.cfs_period_us", parse_number) if quota > 0 else None
                return _quota(f"{folder}/cpu.cfs_quota_us", quota, period or _USUAL_PERIOD)
        return None


def _quota(file: str, quota_usec: int, period_usec: int) -> Quota:
    if quota_usec <= 0 or period_usec <= 0:
        return _NO_QUOTA
    return Quota(min(max(1, round(1000 * quota_usec / period_usec)), 2**62), clean(f"/{file}"))


@lru_cache(maxsize=64)  # Most containers have the very same file.
def _parse_cpu_max(text: str) -> tuple[int, int]:
    match = _CPU_MAX.fullmatch(text)
    if not match:
        raise ValueError(f"{excerpt(text)} is not a quota and a period")
    return -1 if match[1] == "max" else int(match[1]), int(match[2] or _USUAL_PERIOD)


def _memory_nodes(source: SourceReader, tree: CgroupTree, folder: str) -> list[int] | None:
    nodes = source.parsed(f"{folder}/{'cpuset.effective_mems' if tree.is_v1 else _V2_MEMORY_NODES}", CpuSet.parse)
    return list(nodes) if nodes else None


def _allowed_cpus(
    source: SourceReader,
    units: Container[str] | None,
    tree: CgroupTree,
    container: FoundContainer,
    reading: CgroupReading,
) -> CpuSet | None:
    """Empty where systemd has no say: on cgroup v1, outside a scope, without the setting, or where it is applied."""
    unit = container.folder.rpartition("/")[2]
    if tree.is_v1 or not unit.endswith(".scope"):
        return NO_CPUS
    cpus = _recorded_cpus(source, units, unit) if units is not None else None
    if not cpus or cpus == reading.enforced:
        return cpus
    # A narrower parent also makes them differ, and a reload then writes what is there already.
    written = SourceReader(source.root, "").parsed(f"{container.folder}/cpuset.cpus", CpuSet.parse)
    return NO_CPUS if written == cpus else cpus


def _recorded_cpus(source: SourceReader, units: Container[str], unit: str) -> CpuSet | None:
    if unit not in units and f"{unit}.d" not in units:  # Every scope has a file, so these are not its systemd's.
        return None
    failures = source.failures
    # An update goes to the drop-in, which first resets what the unit was created with.
    for name, file in ((f"{unit}.d", f"{unit}.d/{_DROP_IN}"), (unit, unit)):
        path = f"{UNITS_FOLDER}/{file}"
        cpus = source.parsed(path, parse_allowed_cpus) if name in units else None
        source.root.redact(path, b"" if cpus is None else f"AllowedCPUs={cpus}\n".encode())
        if cpus is not None or source.failures > failures:
            return cpus
    return NO_CPUS


@lru_cache(maxsize=4)  # Every shared container has the very same file.
def parse_allowed_cpus(text: str) -> CpuSet | None:
    """Assignments add up, and an empty one starts again."""
    cpus = None
    for value in _ALLOWED_CPUS.findall(text):
        more = CpuSet.parse(value.replace('"', ""))
        cpus = (cpus or NO_CPUS) | more if more else NO_CPUS
    return cpus
