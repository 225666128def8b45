"""Reads every source of a node into one report."""

import time
from collections.abc import Callable, Set
from dataclasses import dataclass, field
from typing import Any, Literal

from msgspec.structs import replace

from cpumodel.facts.numbering import Numbering
from cpumodel.report import CpuCounters, NodeReport, PodCgroup, PodName, Source, short_id
from cpumodel.topology import Topology
from nodeagent.held import held_in
from nodeagent.readers import cmk, dra, nri, openshift
from nodeagent.readers.cgroup_tree import CGROUP_FOLDER, read_ahead
from nodeagent.readers.context import ScanContext, patch_context, read_context
from nodeagent.readers.counters import read_counters
from nodeagent.readers.cpu_times import CpuTimes, read_cpu_times
from nodeagent.readers.kubelet import KubeletReader
from nodeagent.readers.names import CONTAINER_LOGS, POD_LOGS, Names, pod_names, read_names
from nodeagent.readers.numbering import read_numbering
from nodeagent.readers.pods import PodReader
from nodeagent.readers.source import SourceReader
from nodeagent.readers.sysfs import CPU_FOLDER
from nodeagent.readers.topology import read_topology
from nodeagent.roots.base import HostRoot
from nodeagent.surroundings import Surroundings

_MANAGER_READERS = {"dra": dra, "openshift": openshift, "cmk": cmk, "nri": nri}  # By their field in a report.
_FEW_CGROUPS = 40  # Containers and sandboxes that are cheap enough to read in full every time.


@dataclass(frozen=True)
class Scan:
    """`counters` is by short container id, as of the last full scan. A change in `folders` is worth another scan."""

    report: NodeReport
    counters: dict[str, CpuCounters] = field(default_factory=dict)
    cpu_times: CpuTimes | None = None
    folders: list[str] = field(default_factory=list)
    is_of_writes: bool = False  # It read only the containers that were written to.


class Scanner:
    def __init__(self, root: HostRoot, clock: Callable[[], float] = time.monotonic) -> None:
        self._root = root
        self._topology: tuple[str, Topology] | None = None
        self._numbering: Numbering | None = None
        self._kubelet = KubeletReader(root)
        self._pod_names: dict[str, PodName] = {}
        self._pods = PodReader()
        self._names: tuple[Names | None, SourceReader] | None = None
        self._pinned: set[str] = set()
        self._managers: set[str] = set()
        self._surroundings = Surroundings(root, clock)
        self._counters: tuple[dict[str, CpuCounters], Source] | None = None
        self._usage: tuple[CpuTimes | None, Source] | None = None
        self._last: tuple[NodeReport, ScanContext] | None = (
            None  # If its cgroups and processes were read without fault.
        )

    def scan(self) -> Scan:
        self._pods.forget_all()
        return self._scan("full")

    def scan_lightly(self, has_changes: bool = False) -> Scan:
        """Between full scans of a large node, it leaves out what costs most and matters least.

        That is counters, and shared containers' threads and limits.
        With `has_changes` it does the work of `scan_changes` too.
        """
        if self._last is None or len(self._last[1].readings) <= _FEW_CGROUPS:
            return self.scan()
        for container in self._pinned:
            self._pods.forget(self._last[1].readings[container])
        return self._scan("light", has_changes)

    def scan_changes(self, written: Set[str] | None = None) -> Scan:
        """Threads are the costly part, so only those of containers whose cgroup changed are read again.

        `written` are the folders whose files were written to, if that is known to be all that happened.
        """
        return self._scan("changes", has_changes=True, written=written)

    def _scan(
        self, depth: Literal["full", "light", "changes"], has_changes: bool = False, written: Set[str] | None = None
    ) -> Scan:
        is_light = depth == "light" and not has_changes
        self._root.forget()
        topology, topology_status = self._read_topology()
        cgroups, names_source, processes, usage = (
            SourceReader(self._root, name) for name in ("cgroups", "container-names", "processes", "cpu-usage")
        )
        context = self._read_cgroups(cgroups, is_light, written)
        tree, readings = context.tree, context.readings
        # After the cgroups: a container is granted its CPUs before it starts, so none is seen without its grant.
        kubelet = self._kubelet.read(depth != "changes", frozenset(readings), may_search=depth == "full")
        if context.written is None or self._names is None:
            self._names = read_names(names_source), names_source
        names, names_source = self._names
        if tree and (kubelet.checkpoint or kubelet.config) and not tree.has_pod_root:
            pods, why_no_pods = None, f"no kubepods cgroup: is the host's /{CGROUP_FOLDER} mounted?"
        else:
            pods = self._pods.read(processes, tree, readings, names, topology) if tree else None
            why_no_pods = f"no /{CGROUP_FOLDER}"
        self._pod_names = pod_names(names, pods or [], kubelet.checkpoint, kubelet.pod_resources, self._pod_names)
        if depth == "full" or not (self._counters and self._counters[0]):
            self._counters = _read_all_counters(
                SourceReader(self._root, "container-counters"), context, _sandboxes(pods)
            )
        counters, counters_status = self._counters
        if context.written is None or self._usage is None:
            times = read_cpu_times(usage)
            self._usage = times, usage.status(times is not None, "no /proc/stat")
        cpu_times, usage_status = self._usage
        is_as_before = is_light and self._last is not None and self._last[1].readings == readings
        facts, manager_sources = self._read_managers(context, may_search=not is_as_before)
        report = NodeReport(
            topology=topology,
            numbering=self._numbering,
            pods=pods,
            pod_names=self._pod_names,
            checkpoint=kubelet.checkpoint,
            kubelet_config=kubelet.config,
            memory_nodes=kubelet.memory_nodes,
            pod_resources=kubelet.pod_resources,
            **facts,
        )
        held = held_in(report)
        self._pinned = held.containers
        report = self._surroundings.with_limits(report, cgroups, context, held, is_full=depth == "full")
        is_reading = depth == "full" and self._surroundings.is_reading_due()
        if depth != "changes":
            self._surroundings.read_host(report, context, held, is_reading)
        if is_reading:
            self._surroundings.take_reading(report, counters, cpu_times)
        self._last = None if cgroups.failures or processes.failures else (report, context)
        report = self._surroundings.with_host(report, held, bool(counters))
        sources = [
            topology_status,
            cgroups.status(pods is not None, why_no_pods),
            names_source.status(names is not None, f"no /{CONTAINER_LOGS}"),
            processes.status(self._pods.sees_threads, "no container's processes are in sight"),
            counters_status,
            usage_status,
            *kubelet.sources,
            *manager_sources,
        ]
        report = replace(report, sources=[*sources, *report.sources])
        folders = [CPU_FOLDER, CGROUP_FOLDER, kubelet.folder, POD_LOGS, CONTAINER_LOGS, *(tree.folders if tree else ())]
        folders += [folder for reader in _MANAGER_READERS.values() for folder in reader.FOLDERS]
        return Scan(report, counters, cpu_times, folders, is_of_writes=context.written is not None)

    def cpu_times(self) -> CpuTimes | None:
        return read_cpu_times(SourceReader(self._root, "cpu-usage"))

    def _read_cgroups(self, source: SourceReader, is_light: bool, written: Set[str] | None) -> ScanContext:
        report, before = self._last or (NodeReport(), ScanContext(None, {}))
        sandboxes = _sandboxes(report.pods)
        patched = patch_context(source, before, sandboxes, written) if written else None
        return patched or read_context(source, before, sandboxes, is_light)

    def _read_managers(self, context: ScanContext, may_search: bool) -> tuple[dict[str, Any], list[Source]]:
        """A manager that is not on the node is not listed among its sources."""
        facts, sources = {}, []
        for name, reader in _MANAGER_READERS.items():
            is_known = reader.SOURCE in self._managers
            if not (may_search or is_known):
                continue
            source = SourceReader(self._root, reader.SOURCE)
            facts[name] = reader.read(source, context.as_a_whole() if is_known else context)
            if facts[name] is not None or source.failures:
                sources.append(source.status(found=True))
        self._managers = {source.name for source in sources}
        return facts, sources

    def _read_topology(self) -> tuple[Topology | None, Source]:
        """Hardware changes only by hot-plug, so it is read again only when the list of online CPUs differs."""
        online = SourceReader(self._root, "topology").parsed(f"{CPU_FOLDER}/online", str)
        if self._topology and self._topology[0] == online:
            return self._topology[1], Source("topology", "ok")
        source = SourceReader(self._root, "topology")
        topology = read_topology(source)
        self._numbering = read_numbering(self._root, topology) if topology else None
        self._topology = (online, topology) if online and topology and not source.failures else None
        return topology, source.status(topology is not None, f"no CPUs in /{CPU_FOLDER}")


def _sandboxes(pods: list[PodCgroup] | None) -> set[str]:
    return {container.id for pod in pods or () for container in pod.containers if container.is_pause}


def _read_all_counters(
    source: SourceReader, context: ScanContext, sandboxes: set[str]
) -> tuple[dict[str, CpuCounters], Source]:
    tree, readings = context.tree, {one: reading for one, reading in context.readings.items() if one not in sandboxes}
    if tree:
        read_ahead(source, tree, (one.folder for one in tree.containers if one.id in readings), "cpu.stat")
    found = {
        short_id(one.id): counters
        for one in (tree.containers if tree else ())
        if tree
        and one.id in readings
        and (counters := read_counters(source, tree, one.folder, readings[one.id].folder))
    }
    return found, source.status(bool(found), "no container has CPU counters")
