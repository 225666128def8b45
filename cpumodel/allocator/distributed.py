"""Distributed allocation: equal shares on as few NUMA nodes as will do, leaving the nodes as even as possible."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations, cycle

from cpumodel.allocator.machine import Machine
from cpumodel.allocator.packed import AllocationError, NotEnoughCpusError, packed
from cpumodel.cpuset import NO_CPUS, CpuSet

_Nodes = tuple[int, ...]  # Positions in the machine's NUMA order.


def distributed(machine: Machine, pool: CpuSet, count: int, group: int) -> CpuSet:
    """CPUs are handed out in groups of `group`."""
    if count % group or count == 0 or count > len(pool):
        return packed(machine, pool, count)
    nodes = machine.numa_order(pool)
    available = [len(node & pool) for node in nodes]
    groups_per_node = math.ceil(math.ceil(len(machine.cpus) / group) / len(machine.numa))
    for size in range(math.ceil(count // group / groups_per_node), min(count // group, len(nodes)) + 1):
        share = count // size // group * group
        best: tuple[float, _Nodes, _Nodes] | None = None
        for candidate in _candidates(available, size, count, share, group):
            best = candidate if best is None or candidate[0] < best[0] else best
            if best[0] == 0:
                break
        if best:
            chosen, extra = ([nodes[place] for place in places] for places in best[1:])
            return _hand_out(machine, pool, count, share, group, chosen, extra)
    return packed(machine, pool, count)


def _candidates(
    available: list[int], size: int, count: int, share: int, group: int
) -> Iterator[tuple[float, _Nodes, _Nodes]]:
    """Each combination that qualifies, with its unevenness and the nodes that get the remainder."""
    remainder = count - share * size
    for members in combinations([place for place, cpus in enumerate(available) if cpus >= share], size):
        if sum(available[place] // group * group for place in members) < count:
            continue
        left = [cpus - share * (place in members) for place, cpus in enumerate(available)]
        if remainder == 0:
            yield _deviation(left), members, ()
            continue
        roomy = [place for place in members if left[place] >= group]
        scored = [
            (_deviation(_after_remainder(left, extra, remainder, group)), extra)
            for extra_size in range(len(roomy), 0, -1)
            for extra in combinations(roomy, extra_size)
            if sum(left[place] // group * group for place in extra) >= remainder
        ]
        if scored:
            score, extra = min(scored, key=lambda pair: pair[0])
            yield score, members, extra


def _after_remainder(left: list[int], extra: _Nodes, remainder: int, group: int) -> list[int]:
    left = list(left)
    for place in cycle(extra):
        if remainder <= 0:
            break
        if left[place] >= group:
            left[place] -= group
            remainder -= group
    return left


def _deviation(numbers: Sequence[int]) -> float:
    mean = _rounded(sum(numbers) / len(numbers))
    return _rounded(math.sqrt(sum((number - mean) ** 2 for number in numbers) / len(numbers)))


def _rounded(number: float) -> float:
    return math.floor(number * 1000 + 0.5) / 1000  # Go rounds halves away from zero.


def _hand_out(
    machine: Machine, pool: CpuSet, count: int, share: int, group: int, chosen: list[CpuSet], extra: list[CpuSet]
) -> CpuSet:
    taken = NO_CPUS

    def take_from(node: CpuSet, wanted: int) -> CpuSet:
        try:
            return packed(machine, (pool - taken) & node, wanted)
        except NotEnoughCpusError:
            return NO_CPUS

    for node in chosen:
        taken |= take_from(node, share)
    while len(taken) < count and any(len((pool - taken) & node) >= group for node in extra):
        for node in extra:
            taken |= take_from(node, group) if len(taken) < count else NO_CPUS
    if len(taken) != count:
        raise AllocationError("accounting error")
    return taken
