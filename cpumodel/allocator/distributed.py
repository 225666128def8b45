"""Distributed allocation: equal shares on as few NUMA nodes as will do."""

import math

from cpumodel.allocator.balance import choose_nodes
from cpumodel.allocator.effort import Effort
from cpumodel.allocator.errors import AccountingError, NotEnoughCpusError
from cpumodel.allocator.machine import Machine
from cpumodel.allocator.packed import packed
from cpumodel.cpuset import NO_CPUS, CpuSet


def distributed(machine: Machine, pool: CpuSet, count: int, group: int) -> CpuSet:
    """CPUs are handed out in groups of `group`."""
    if count % group or count == 0 or count > len(pool):
        return packed(machine, pool, count)
    nodes, effort = machine.numa_order(pool), Effort()
    available = [len(node & pool) for node in nodes]
    groups_per_node = math.ceil(math.ceil(len(machine.cpus) / group) / len(machine.numa))
    for size in range(math.ceil(count // group / groups_per_node), min(count // group, len(nodes)) + 1):
        if choice := choose_nodes(available, size, count, group, effort):
            chosen, extra = ([nodes[place] for place in places] for places in (choice.members, choice.extra))
            return _hand_out(machine, pool, count, group, chosen, extra)
    return packed(machine, pool, count)


def _hand_out(
    machine: Machine, pool: CpuSet, count: int, group: int, chosen: list[CpuSet], extra: list[CpuSet]
) -> CpuSet:
    taken, share = NO_CPUS, count // len(chosen) // group * group

    def take_from(node: CpuSet, wanted: int) -> CpuSet:
        try:
            return packed(machine, (pool - taken) & node, wanted)
        except NotEnoughCpusError:
            return NO_CPUS

    for node in chosen:
        taken |= take_from(node, share)
    remainder = count - share * len(chosen)
    while remainder > 0 and any(len((pool - taken) & node) >= group for node in extra):
        for node in extra:
            if remainder > 0 and len((pool - taken) & node) >= group:
                taken |= take_from(node, group)
                remainder -= group
    if len(taken) != count:
        raise AccountingError
    return taken
