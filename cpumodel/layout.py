"""How a topology nests when it is drawn. The terminal, the picture and the pages all follow it."""

from __future__ import annotations

from functools import lru_cache

from msgspec import Struct

from cpumodel.cpuset import CpuSet
from cpumodel.topology import MACHINE_KINDS, Group, Topology


class Box(Struct, frozen=True):
    """A frame that holds either smaller frames or cores. One that is not hardware gathers CPUs without a place."""

    label: str
    cpus: CpuSet
    boxes: list[Box]
    cores: list[CpuSet]
    hardware: bool = True


_Level = dict[int, str]  # The label of each core, by its first CPU.


@lru_cache(maxsize=MACHINE_KINDS)
def lay_out(topology: Topology) -> list[Box]:
    """Nest the coarser level outside the finer one, since neither socket, NUMA node nor L3 is always the larger."""
    cores = [core.cpus for core in topology.cores]
    placed = CpuSet.union(cores)
    levels = [
        _level(name, groups, cores)
        for name, groups in (("Socket", topology.sockets), ("NUMA", topology.numa), ("L3", topology.l3))
        # A frame around every single core, as on many virtual machines, would say nothing.
        if len(groups) == 1 or 0 < len(groups) < len(cores)
    ]
    levels.sort(key=lambda level: len(set(level.values())))
    whole = _box([], cores, levels)
    boxes = [whole] if whole.label or not whole.boxes else whole.boxes
    unplaced = (("Place unknown", topology.online - placed), ("Offline", topology.offline))
    return [box for box in boxes if box.cpus] + [
        Box(label, cpus, [], [CpuSet.of([cpu]) for cpu in cpus], hardware=False) for label, cpus in unplaced if cpus
    ]


def _level(name: str, groups: list[Group], cores: list[CpuSet]) -> _Level:
    label_of = {cpu: f"{name} {group.id}" for group in groups for cpu in group.cpus}
    return {core.first: label_of.get(core.first, f"{name} unknown") for core in cores}


def _box(labels: list[str], cores: list[CpuSet], levels: list[_Level]) -> Box:
    cpus = CpuSet.union(cores)
    if not levels:
        return Box(" · ".join(labels), cpus, [], cores)
    parts: dict[str, list[CpuSet]] = {}
    for core in cores:
        parts.setdefault(levels[0][core.first], []).append(core)
    if len(parts) == 1:
        return _box([*labels, *parts], cores, levels[1:])
    return Box(" · ".join(labels), cpus, [_box([label], part, levels[1:]) for label, part in parts.items()], [])
