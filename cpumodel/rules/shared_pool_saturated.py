"""The CPUs that shared containers run on have been almost fully busy for minutes."""

from collections.abc import Iterator

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.document import Finding, Unchecked
from cpumodel.facts.host import RELIEVED_PERCENT, SATURATED_MINUTES, SATURATED_PERCENT
from cpumodel.rules.common import shared_pools
from cpumodel.state import NodeState
from cpumodel.text import cpus_phrase

CODE = "shared-pool-saturated"


def check(state: NodeState) -> Iterator[Finding | Unchecked]:
    pools, rates = shared_pools(state), state.report.rates
    if reason := state.why_unjudged:
        yield Unchecked(CODE, reason)
        return
    if not pools:
        return
    if rates is None or rates.saturated is None:
        yield Unchecked(CODE, "it needs five minutes of samples")
        return
    if rates.saturated and any(pool.cpus is None for pool in pools):
        yield Unchecked(CODE, "the shared pool is unknown")
    told = NO_CPUS  # Pools can nest, and stacked managers name the same CPUs.
    for pool in sorted(pools, key=lambda pool: -len(pool.cpus or NO_CPUS)):
        cpus = state.online_part(pool.cpus or NO_CPUS)
        if cpus - told and cpus == CpuSet.union(busy for busy in rates.saturated if busy <= cpus):
            told |= cpus
            name = f"{pool.manager}/{pool.name}"
            yield Finding(
                code=CODE,
                key=name,
                severity="warning",
                title="The shared pool is saturated",
                cpus=cpus,
                subjects=[name],
                message=f"The shared pool {name}, {cpus_phrase(cpus)}, was over {SATURATED_PERCENT}% busy for "
                f"{SATURATED_MINUTES} minutes and has not fallen below {RELIEVED_PERCENT}% since.",
                remedy="Containers that are not pinned wait for a CPU, sidecars of pinned pods among them. "
                "Move or limit the busiest ones, or move a pinned pod away to return its CPUs to the pool.",
                confirm=f"mpstat -P {cpus} 5 1",
            )
