"""A manager has granted every CPU that shared containers could have run on."""

from collections.abc import Iterator

from cpumodel.document import Finding, Unchecked
from cpumodel.rules.common import shared_pools, show_grants
from cpumodel.state import NodeState
from cpumodel.text import listed

CODE = "shared-pool-empty"
_KUBELET_REMEDY = (
    "Delete or move one pinned pod, before the kubelet next restarts. With strict-cpu-reservation or workload "
    "partitioning the reserved CPUs do not serve as a shared pool, so keep one more CPU from being granted."
)
_OTHER_REMEDY = "Delete or move one pinned pod, and keep some CPUs from being granted exclusively."


def check(state: NodeState) -> Iterator[Finding | Unchecked]:
    if reason := state.why_unjudged:
        yield Unchecked(CODE, reason)
        return
    with_room = {pool.manager for pool in state.pools if pool.capacity and pool.capacity.free}
    if any(pool.cpus is None and pool.manager not in with_room for pool in shared_pools(state)):
        yield Unchecked(CODE, "the shared pool is unknown")
    for manager in starved_managers(state):
        subjects = sorted(c.subject for c in state.running if c.manager == manager and c.exclusive is False)
        victims = f", so nothing keeps {listed(subjects)} off the exclusive CPUs" if subjects else ""
        yield Finding(
            code=CODE,
            key=manager,
            severity="critical",
            title="The shared pool is empty",
            subjects=[f"{manager}/shared", *subjects],
            message=f"The {manager} manager has no CPU left for shared containers. "
            f"An empty cpuset is not applied{victims}.",
            remedy=_KUBELET_REMEDY if manager == "kubelet" else _OTHER_REMEDY,
            confirm=show_grants(state, manager),
        )


def starved_managers(state: NodeState) -> list[str]:
    """Those that hold grants, and whose every shared pool is known to be empty."""
    pools = shared_pools(state)
    granting = {container.manager for container in state.containers if container.exclusive}
    served = {pool.manager for pool in pools if pool.cpus is None or state.online_part(pool.cpus)}
    return sorted({pool.manager for pool in pools if pool.manager in granting} - served)
