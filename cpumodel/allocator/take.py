"""Picks the algorithm that a kubelet's policy options select."""

from cpumodel.allocator.distributed import distributed
from cpumodel.allocator.machine import Machine
from cpumodel.allocator.packed import packed
from cpumodel.allocator.policy import Policy
from cpumodel.cpuset import CpuSet


def take(machine: Machine, pool: CpuSet, count: int, policy: Policy) -> CpuSet:
    if policy.across_numa:
        return distributed(machine, pool, count, machine.per_core if policy.whole_cores else 1)
    return packed(machine, pool, count, policy.across_cores, policy.by_uncore)
