"""Joins each container's cgroup with its name and its threads."""

from cpumodel.cpuset import CpuSet
from cpumodel.report import ContainerCgroup, PodCgroup
from cpumodel.text import clean
from cpumodel.topology import Topology
from nodeagent.readers.cgroup_tree import CgroupTree
from nodeagent.readers.cgroups import CgroupReading
from nodeagent.readers.names import Names
from nodeagent.readers.processes import read_command, read_masks
from nodeagent.readers.source import SourceReader


class PodReader:
    """Threads are the costly part, so they are read again only when a container's cgroup has changed."""

    def __init__(self) -> None:
        self._masks: dict[CgroupReading, set[CpuSet]] = {}
        self._pauses: set[CgroupReading] = set()
        self._joined: dict[str, tuple[object, ContainerCgroup]] = {}  # Each with all that it was made of.

    @property
    def sees_threads(self) -> bool:
        return bool(self._masks)

    def forget(self, reading: CgroupReading) -> None:
        self._masks.pop(reading, None)

    def forget_all(self) -> None:
        self._masks = {reading: masks for reading, masks in self._masks.items() if reading in self._pauses}

    def read(
        self,
        source: SourceReader,
        tree: CgroupTree,
        readings: dict[str, CgroupReading],
        names: Names | None,
        topology: Topology | None,
    ) -> list[PodCgroup]:
        by_system_call = source.root.shares_our_pids()
        known, self._masks = self._masks, {}
        joined, self._joined = self._joined, {}
        self._pauses.intersection_update(readings.values())
        online = topology.online if topology else None

        def container(container_id: str, reading: CgroupReading) -> ContainerCgroup:
            named = names.of_container(container_id) if names else None
            masks = known.get(reading) or read_masks(source, reading.pids, by_system_call) or set()
            if masks:
                self._masks[reading] = masks
            command = self._command(source, reading) if not named and any(reading.pids) else None
            parts = reading, named[1] if named else None, command, masks, online
            was = joined.get(container_id)
            self._joined[container_id] = now = was if was and was[0] == parts else (parts, _join(container_id, *parts))
            return now[1]

        return [
            PodCgroup(clean(uid), pod.qos, [container(c, readings[c]) for c in sorted(pod.containers) if c in readings])
            for uid, pod in sorted(tree.pods.items())
        ]

    def _command(self, source: SourceReader, reading: CgroupReading) -> str | None:
        command = "pause" if reading in self._pauses else read_command(source, min(reading.pids))
        if command == "pause":  # Unlike the runtime's own first process, it never becomes another program.
            self._pauses.add(reading)
        return command


def _join(
    container_id: str,
    reading: CgroupReading,
    name: str | None,
    command: str | None,
    masks: set[CpuSet],
    online: CpuSet | None,
) -> ContainerCgroup:
    masks = masks if online is None else {mask & online for mask in masks}
    return ContainerCgroup(
        id=container_id,
        path=clean(f"/{reading.folder}"),
        running=reading.populated,
        name=name,
        enforced=reading.enforced,
        affinity=CpuSet.union(masks) if masks else None,
        has_uneven_affinity=len(masks) > 1,
        has_own_cpuset=reading.has_own_cpuset,
        command=command,
    )
