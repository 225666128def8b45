"""A machine as the kubelet sees it, and the orders in which it goes through its parts."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from cpumodel.cpuset import CpuSet
from cpumodel.topology import Topology

Units = dict[int, CpuSet]  # A level's units by id.


class Place(NamedTuple):
    cpu: int
    core: int
    socket: int
    numa: int
    l3: int


class Machine:
    """The `per_*` sizes are machine-wide averages, rounded down, even where the machine is uneven."""

    def __init__(self, places: Sequence[Place]) -> None:
        self.cpus = CpuSet.of(place.cpu for place in places)
        self.cores, self.sockets, self.numa, self.l3 = (_units(places, level) for level in Place._fields[1:])
        self.per_core, self.per_socket, self.per_l3 = (
            len(places) // len(u) for u in (self.cores, self.sockets, self.l3)
        )
        self.is_numa_outer = len(self.sockets) >= len(self.numa)

    @staticmethod
    def of(topology: Topology) -> "Machine | None":
        """`None` where a CPU has no core or socket."""
        core, socket, numa, l3 = (
            {cpu: group for group in level for cpu in group.cpus}
            for level in (topology.cores, topology.sockets, topology.numa, topology.l3)
        )
        if not topology.online or not all(cpu in core and cpu in socket for cpu in topology.online):
            return None
        places = []
        for cpu in topology.online:
            node = numa.get(cpu, socket[cpu])
            # A cache as large as its NUMA node counts as the socket's.
            cache = l3[cpu] if cpu in l3 and len(l3[cpu].cpus) != len(node.cpus) else socket[cpu]
            places.append(Place(cpu, core[cpu].cpus.first, socket[cpu].id, node.id, cache.id))
        return Machine(places)

    def outer_order(self, pool: CpuSet) -> list[CpuSet]:
        return _ranked(self.numa if self.is_numa_outer else self.sockets, pool, [self.cpus])

    def inner_order(self, pool: CpuSet) -> list[CpuSet]:
        return _ranked(self.sockets if self.is_numa_outer else self.numa, pool, self.outer_order(pool))

    def numa_order(self, pool: CpuSet) -> list[CpuSet]:
        return self.outer_order(pool) if self.is_numa_outer else self.inner_order(pool)

    def socket_order(self, pool: CpuSet) -> list[CpuSet]:
        return self.inner_order(pool) if self.is_numa_outer else self.outer_order(pool)

    def core_order(self, pool: CpuSet) -> list[CpuSet]:
        return _ranked(self.cores, pool, self.inner_order(pool))

    def l3_order(self, pool: CpuSet) -> list[CpuSet]:
        return _ranked(self.l3, pool, self.numa_order(pool))


def _units(places: Sequence[Place], level: str) -> Units:
    members: dict[int, list[int]] = {}
    for place in places:
        members.setdefault(getattr(place, level), []).append(place.cpu)
    return {unit: CpuSet.of(cpus) for unit, cpus in sorted(members.items())}


def _ranked(units: Units, pool: CpuSet, parents: Iterable[CpuSet]) -> list[CpuSet]:
    """Parent by parent, the units with pool CPUs there: fewest in the pool first, then by id."""
    by_rank = sorted(units.values(), key=lambda unit: len(unit & pool))
    return [unit for offered in (parent & pool for parent in parents) for unit in by_rank if unit & offered]
