"""A machine's CPUs and the hardware that they share."""

from functools import cached_property, lru_cache

from msgspec import Struct

from cpumodel.cpuset import CpuSet

MACHINE_KINDS = 128  # As many as are remembered. A fleet has far fewer.


class Group(Struct, frozen=True, gc=False):
    """A socket, NUMA node, L3 cache or core, with its online CPUs."""

    id: int
    cpus: CpuSet


class CoreKind(Struct, frozen=True):
    name: str
    cpus: CpuSet


class Topology(Struct, frozen=True, dict=True):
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
            placed = 0
            for group in level:
                if not group.cpus.bits or placed & group.cpus.bits:
                    raise ValueError("the groups of one level must not be empty or overlap")
                placed |= group.cpus.bits

    def __hash__(self) -> int:
        """Coarse but quick, so that what follows from a topology can be cached by it."""
        return hash((self.online.bits, len(self.numa), len(self.l3), len(self.cores)))

    @cached_property
    def core_of(self) -> dict[int, CpuSet]:
        """Each CPU with its siblings."""
        return {cpu: core.cpus for core in self.cores for cpu in core.cpus}

    def cores_within(self, cpus: CpuSet) -> int:
        outside = ~cpus.bits
        return len([core for core in self.cores if not core.cpus.bits & outside])


@lru_cache(maxsize=MACHINE_KINDS)
def shared(topology: Topology) -> Topology:
    """One object for all nodes with this hardware, so that what is worked out from it serves them all."""
    return topology
