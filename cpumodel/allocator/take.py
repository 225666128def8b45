"""Picks the algorithm that a kubelet's policy options select."""

from collections.abc import Mapping

from cpumodel.allocator.distributed import distributed
from cpumodel.allocator.machine import Machine
from cpumodel.allocator.packed import packed
from cpumodel.cpuset import CpuSet

_GO_TRUE = {"1", "t", "T", "TRUE", "true", "True"}


def is_on(options: Mapping[str, str], name: str) -> bool:
    return options.get(name) in _GO_TRUE


def take(machine: Machine, pool: CpuSet, count: int, options: Mapping[str, str]) -> CpuSet:
    if is_on(options, "distribute-cpus-across-numa"):
        return distributed(machine, pool, count, machine.per_core if is_on(options, "full-pcpus-only") else 1)
    spread, uncore = is_on(options, "distribute-cpus-across-cores"), is_on(options, "prefer-align-cpus-by-uncorecache")
    return packed(machine, pool, count, spread, uncore)
