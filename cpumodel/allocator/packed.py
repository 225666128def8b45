"""Packed allocation: whole large units first, then cores, then threads, filling what is already in use."""

from collections.abc import Callable

from cpumodel.allocator.errors import NotEnoughCpusError
from cpumodel.allocator.machine import Machine
from cpumodel.cpuset import NO_CPUS, CpuSet


def packed(machine: Machine, pool: CpuSet, count: int, spread: bool = False, uncore: bool = False) -> CpuSet:
    if count > pool.bits.bit_count():
        raise NotEnoughCpusError(count, len(pool))
    if not (spread or uncore or count % machine.per_core or count >= machine.smallest_large_unit):
        cores, lacking = _free_cores(machine, pool, count)
        if not lacking:  # The usual case, in which no other step would take anything.
            return CpuSet(cores)
    taking = _Taking(machine, pool, count)
    if count >= machine.smallest_large_unit:
        large_sweeps = (taking.sweep_numa, taking.sweep_sockets)
        for sweep in large_sweeps if machine.is_numa_outer else reversed(large_sweeps):
            sweep()
    for cache in machine.l3_order(taking.pool) if uncore and taking.need > 0 else ():
        taking.take_within(cache)
    if not spread:
        taking.sweep_cores()
    for unit in (machine.socket_order if spread else machine.core_order)(taking.pool) if taking.need > 0 else ():
        taking.take(CpuSet.of(list(unit & taking.pool)[: taking.need]))
        if taking.need <= 0:
            break
    return taking.taken


def _free_cores(machine: Machine, pool: CpuSet, need: int) -> tuple[int, int]:
    """The bits of those to take, and the need that is left. The free ones all rank alike, so they go by id."""
    bits, per_core, taken = pool.bits, machine.per_core, 0
    for parent in machine.inner_order(pool) if need >= per_core else ():
        offered = parent.bits & bits
        for core in machine.core_bits_in[parent.bits]:
            if core & offered and (core & bits).bit_count() == per_core and need >= (size := core.bit_count()):
                taken, need = taken | core, need - size
                if need < per_core:
                    break
    return taken, need


class _Taking:
    def __init__(self, machine: Machine, pool: CpuSet, need: int) -> None:
        self._machine = machine
        self.pool, self.need, self.taken = pool, need, NO_CPUS

    def take(self, cpus: CpuSet) -> None:
        self.taken, self.pool, self.need = self.taken | cpus, self.pool - cpus, self.need - len(cpus)

    def sweep(self, order: Callable[[CpuSet], list[CpuSet]], is_free: Callable[[CpuSet], bool]) -> None:
        """A unit is taken whole. On an uneven machine that can include a CPU outside the pool, as it does upstream."""
        for unit in [unit for unit in order(self.pool) if is_free(unit)] if self.need > 0 else ():
            if self.need >= len(unit):
                self.take(unit)

    def sweep_numa(self) -> None:
        self.sweep(self._machine.numa_order, lambda node: node <= self.pool)

    def sweep_sockets(self) -> None:
        self.sweep(self._machine.socket_order, lambda socket: len(socket & self.pool) == self._machine.per_socket)

    def sweep_cores(self) -> None:
        cores, self.need = _free_cores(self._machine, self.pool, self.need)
        self.taken, self.pool = CpuSet(self.taken.bits | cores), CpuSet(self.pool.bits & ~cores)

    def take_within(self, cache: CpuSet) -> None:
        """Whole caches where the need is that large; then this one's lowest cores, if they meet the rest exactly."""
        machine = self._machine
        if self.need >= machine.per_l3:
            self.sweep(machine.l3_order, lambda other: other <= self.pool)
        if self.need <= 0:
            return
        offered = [core & self.pool for core in machine.cores.values() if core & self.pool & cache]
        candidate = CpuSet.union(offered[: -(-self.need // machine.per_core)])
        if self.need % 2 and machine.per_core > 1 and len(candidate) > self.need:
            candidate -= CpuSet.of([candidate.last])
        if len(candidate) == self.need:
            self.take(candidate)
