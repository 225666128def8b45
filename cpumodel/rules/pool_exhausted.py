"""An exclusive pool has no free CPU."""

from collections.abc import Iterator

from cpumodel.cpuset import NO_CPUS
from cpumodel.document import Finding, Pool, Unchecked
from cpumodel.rules.common import show_grants, stale_pods
from cpumodel.rules.shared_pool_empty import starved_managers
from cpumodel.state import NodeState
from cpumodel.text import counted

CODE = "pool-exhausted"


def check(state: NodeState) -> Iterator[Finding | Unchecked]:
    pools = [pool for pool in state.pools if pool.capacity]
    if not pools and (reason := state.why_unjudged):
        yield Unchecked(CODE, reason)
    for pool in pools:
        capacity = pool.capacity
        if capacity is None or capacity.total is None or capacity.free is None:
            unknown = "the pool's free CPUs are unknown" if state.report.topology else "the topology is unknown"
            yield Unchecked(CODE, state.why_unjudged or unknown)
        elif capacity.free or not capacity.total:
            continue
        elif state.report.pods is None and pool.manager == "kubelet":
            yield Unchecked(CODE, "without the cgroups, the grants may be stale")
        elif not (_has_stale_grant(state, pool) or pool.manager in starved_managers(state)):  # That says more.
            yield Finding(
                code=CODE,
                key=f"{pool.manager}/{pool.name}",
                severity="warning",
                title="The exclusive pool is exhausted",
                cpus=pool.cpus or NO_CPUS,
                subjects=[f"{pool.manager}/{pool.name}"],
                message=f"The exclusive pool {pool.manager}/{pool.name} of {counted(capacity.total, 'CPU')} "
                "has none free, so it cannot pin another container.",
                remedy="Running pods are not affected. Add a node, or move or shrink a pinned pod.",
                confirm=show_grants(state, pool.manager),
            )


def _has_stale_grant(state: NodeState, pool: Pool) -> bool:
    """The kubelet's next admission frees the CPUs of a pod that is gone."""
    holders = (c.pod_uid for c in state.containers if c.pool == pool.name and c.manager == pool.manager)
    return pool.manager == "kubelet" and bool(stale_pods(state, holders))
