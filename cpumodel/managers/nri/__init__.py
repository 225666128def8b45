"""The NRI resource policy plugins: balloons and topology-aware."""

from collections.abc import Iterator

from cpumodel.document import Finding, Manager, Unchecked
from cpumodel.managers.nri import balloons, topology_aware
from cpumodel.managers.nri.common import NAME
from cpumodel.managers.placing import has_failed, publication_faults, resource_topology, with_manager
from cpumodel.state import NodeState

__all__ = ["NAME", "explain", "faults"]


def explain(state: NodeState) -> NodeState:
    published = resource_topology(state)
    zones, policy = (published.zones, published.nri_policy) if published else ([], None)
    if policy is None and state.report.nri is None:
        return state
    policy = policy or (state.report.nri.policy if state.report.nri else None)
    if policy == "balloons":
        pools = balloons.pools_of(zones)
        placements = balloons.placements(state, zones, pools)
        is_blind = published is None or "topologies" in state.objects.unavailable
    else:
        pools = topology_aware.pools_of(state, zones)
        placements = topology_aware.placements(state, pools)
        is_blind = has_failed(state, NAME)
    blocker = "the NRI plugin's grants are unknown" if is_blind else None
    return with_manager(state, Manager(NAME, policy or "topology-aware"), pools, placements, blocker)


def faults(state: NodeState) -> Iterator[Finding | Unchecked]:
    if state.manager(NAME) is None:
        return
    yield from publication_faults(state, NAME, "the NRI plugin")
    published = resource_topology(state)
    if published and published.nri_policy == "balloons":
        yield from balloons.faults(state, published.zones)
