"""A machine's CPUs and the hardware that they share."""

from msgspec import Struct

from cpumodel.cpuset import CpuSet


class Group(Struct, frozen=True):
    """A socket, NUMA node, L3 cache or core, with its online CPUs."""

    id: int
    cpus: CpuSet


class CoreKind(Struct, frozen=True):
    name: str
    cpus: CpuSet


class Topology(Struct, frozen=True):
    """Groups are ordered by their lowest CPU. `isolated` and `nohz_full` are null when the kernel does not say."""

    online: CpuSet
    offline: CpuSet
    sockets: list[Group]
    numa: list[Group]
    l3: list[Group]
    cores: list[Group]
    kinds: list[CoreKind] = []
    isolated: CpuSet | None = None
    nohz_full: CpuSet | None = None

    def __post_init__(self) -> None:
        # A topology also arrives from the network, and all that draws it counts on each CPU having one place.
        for level in (self.sockets, self.numa, self.l3, self.cores):
            placed = CpuSet.union(group.cpus for group in level)
            if not all(group.cpus for group in level) or sum(len(group.cpus) for group in level) != len(placed):
                raise ValueError("the groups of one level must not be empty or overlap")
