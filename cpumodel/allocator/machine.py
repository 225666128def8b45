"""A machine as the kubelet sees it, and the orders in which it goes through its parts."""

import zlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple

from cpumodel.allocator.alike_cores import AlikeCores
from cpumodel.codec import msgpack_decoder, to_msgpack
from cpumodel.cpuset import CpuSet
from cpumodel.facts.numbering import Numbering
from cpumodel.limits import MAX_NUMA_NODES
from cpumodel.topology import Topology

Units = dict[int, CpuSet]  # A level's units by id.
_KINDS_KEPT = 256  # A fleet has few kinds of machine, and each is asked about at every change.
_NUMBERING = msgpack_decoder(Numbering)


class Place(NamedTuple):
    cpu: int
    core: int
    socket: int
    numa: int
    l3: int


_PLACES = msgpack_decoder(tuple[list[Place], list[tuple[int, list[tuple[int, int]]]] | None])


class Machine:
    """The `per_*` sizes are machine-wide averages, rounded down, even where the machine is uneven."""

    def __init__(self, places: Sequence[Place], distances: Mapping[int, Mapping[int, int]] | None = None) -> None:
        self._places = places
        self.cpus = CpuSet.of(place.cpu for place in places)
        self.cores, self.sockets, self.numa, self.l3 = (_units(places, level) for level in Place._fields[1:])
        self.per_core, self.per_socket, self.per_l3 = (
            len(places) // len(u) for u in (self.cores, self.sockets, self.l3)
        )
        # By the bits of each socket and NUMA node. The allocator's inner loops go without `CpuSet`.
        self.core_bits_in = {
            unit.bits: [core.bits for core in self.cores.values() if core & unit]
            for unit in (*self.sockets.values(), *self.numa.values())
        }
        self.numa_sizes = sorted(map(len, self.numa.values()), reverse=True)
        self.numa_totals = list(accumulate(self.numa_sizes))
        self.smallest_large_unit = min(self.numa_sizes[-1], *map(len, self.sockets.values()))
        self.is_numa_outer = len(self.sockets) >= len(self.numa)
        self.is_even = all(len(set(map(len, level.values()))) == 1 for level in (self.cores, self.sockets))
        has_all = distances and all(other in distances.get(node, ()) for node in self.numa for other in self.numa)
        self.distances = distances if has_all else None

    @staticmethod
    def of(topology: Topology, numbering: Numbering | None = None, known: CpuSet | None = None) -> "Machine | None":
        """`known` are the CPUs that were online when the kubelet started.

        `None` where a CPU has no core or socket, or there are too many NUMA nodes.
        """
        return _described(topology, to_msgpack(numbering or Numbering()), known or topology.online)

    @cached_property
    def packed(self) -> bytes:
        distances = self.distances and [(node, list(row.items())) for node, row in self.distances.items()]
        return zlib.compress(to_msgpack((self._places, distances)))

    @staticmethod
    @lru_cache(maxsize=_KINDS_KEPT)
    def unpacked(packed: bytes) -> "Machine":
        places, distances = _PLACES.decode(zlib.decompress(packed))
        return Machine(places, distances and {node: dict(row) for node, row in distances})

    def whole_cores(self, cpus: CpuSet) -> CpuSet:
        """The CPUs with their siblings."""
        return _with_siblings(self, cpus.bits)

    def tidied(self, cpus: CpuSet) -> CpuSet | None:
        """As many whole and half cores in each socket's part of each NUMA node, but its first ones.

        `None` unless sockets and NUMA nodes nest, and all cores are alike, with one or two threads.
        """
        if not self._alike_cores:
            return None
        tidy = 0
        for cores in self._alike_cores:
            tidy |= cores.tidied(cpus.bits)
        return CpuSet(tidy)

    @cached_property
    def _alike_cores(self) -> list[AlikeCores]:
        parts = (socket.bits & node.bits for socket in self.sockets.values() for node in self.numa.values())
        groups = [[core.bits for core in self.cores.values() if core.bits & part] for part in parts if part]
        is_nested = len(groups) == max(len(self.sockets), len(self.numa)) and sum(map(len, groups)) == len(self.cores)
        return list(map(AlikeCores, groups)) if is_nested and self.is_even and self.per_core <= 2 else []

    def outer_order(self, pool: CpuSet) -> list[CpuSet]:
        return _ranked(self.numa if self.is_numa_outer else self.sockets, pool, [self.cpus])

    def inner_order(self, pool: CpuSet) -> list[CpuSet]:
        for outside, unit in self._outsides if pool.bits else ():
            if not pool.bits & outside:  # As after a hint of one NUMA node.
                return [unit]
        return _ranked(self.sockets if self.is_numa_outer else self.numa, pool, self.outer_order(pool))

    @cached_property
    def _outsides(self) -> list[tuple[int, CpuSet]]:
        """For each socket's part of each NUMA node, the bits that are not in it, and the inner one of the two."""
        pairs = ((socket, node) for socket in self.sockets.values() for node in self.numa.values() if socket & node)
        return [(~(socket.bits & node.bits), socket if self.is_numa_outer else node) for socket, node in pairs]

    def numa_order(self, pool: CpuSet) -> list[CpuSet]:
        return self.outer_order(pool) if self.is_numa_outer else self.inner_order(pool)

    def socket_order(self, pool: CpuSet) -> list[CpuSet]:
        return self.inner_order(pool) if self.is_numa_outer else self.outer_order(pool)

    def core_order(self, pool: CpuSet) -> Iterator[CpuSet]:
        """As `_ranked` would give them, but only as far as they are needed."""
        bits = pool.bits
        for parent in self.inner_order(pool):
            cores = [core for core in self.core_bits_in[parent.bits] if core & parent.bits & bits]
            yield from map(CpuSet, sorted(cores, key=lambda core: (core & bits).bit_count()))

    def l3_order(self, pool: CpuSet) -> list[CpuSet]:
        return _ranked(self.l3, pool, self.numa_order(pool))


@lru_cache(maxsize=_KINDS_KEPT)
def _described(topology: Topology, packed_numbering: bytes, known: CpuSet) -> Machine | None:
    numbering = _NUMBERING.decode(packed_numbering)
    cpus = topology.online & known
    core = {cpu: group & cpus for group in numbering.cores or [core.cpus for core in topology.cores] for cpu in group}
    socket, numa = (
        {cpu: g.id for g in level for cpu in g.cpus} for level in (numbering.sockets or topology.sockets, topology.numa)
    )
    l3 = {cpu: group for group in topology.l3 if numbering.has_l3_ids for cpu in group.cpus}
    if not cpus or max(len(topology.numa), len(set(socket.values())) * (not numa)) > MAX_NUMA_NODES:
        return None
    if not all(cpu in core and cpu in socket for cpu in cpus):
        return None
    node = {cpu: numa.get(cpu, socket[cpu]) for cpu in cpus}
    cores_in_node = Counter(node[first] for first in {core[cpu].first for cpu in cpus})
    places = []
    for cpu in cpus:
        # A cache that seems as large as its NUMA node counts as the socket's.
        is_own = cpu in l3 and len(l3[cpu].cpus & cpus) != cores_in_node[node[cpu]] * len(core[cpu])
        places.append(Place(cpu, core[cpu].first, socket[cpu], node[cpu], l3[cpu].id if is_own else socket[cpu]))
    ids = [group.id for group in topology.numa]
    rows = zip(ids, numbering.distances or (), strict=False)
    return Machine(places, {one: dict(zip(ids, row, strict=False)) for one, row in rows})


@lru_cache(maxsize=_KINDS_KEPT)  # It is asked of the reserved CPUs, for every container.
def _with_siblings(machine: Machine, bits: int) -> CpuSet:
    return CpuSet.union(core for core in machine.cores.values() if core.bits & bits)


def _units(places: Sequence[Place], level: str) -> Units:
    members: dict[int, list[int]] = {}
    for place in places:
        members.setdefault(getattr(place, level), []).append(place.cpu)
    return {unit: CpuSet.of(cpus) for unit, cpus in sorted(members.items())}


def _ranked(units: Units, pool: CpuSet, parents: list[CpuSet]) -> list[CpuSet]:
    """Parent by parent, the units with pool CPUs there: fewest in the pool first, then by id."""
    bits = pool.bits
    by_rank = [unit for unit in units.values() if unit.bits & bits]
    if len(by_rank) == len(parents) == 1:
        return by_rank
    by_rank.sort(key=lambda unit: (unit.bits & bits).bit_count())
    return [unit for parent in parents for unit in by_rank if unit.bits & parent.bits & bits]
