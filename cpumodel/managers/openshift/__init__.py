"""OpenShift's tuning: a layer on the kubelet's static policy, in which CRI-O changes some containers' cpusets."""

from msgspec.structs import replace

from cpumodel.document import Manager
from cpumodel.managers.openshift.doubts import with_doubts
from cpumodel.managers.openshift.faults import faults
from cpumodel.managers.openshift.placement import placed
from cpumodel.managers.openshift.pools import pools_of
from cpumodel.managers.openshift.tuning import NAME, Tuning, tuning_of
from cpumodel.state import NodeState

__all__ = ["NAME", "explain", "faults"]


def explain(state: NodeState) -> NodeState:
    tuning = tuning_of(state)
    if tuning is None:
        return with_doubts(state)
    managers, pools = [*state.managers, _manager(tuning)], [*state.pools, *pools_of(state, tuning)]
    return placed(replace(state, managers=managers, pools=pools), tuning)


def _manager(tuning: Tuning) -> Manager:
    options = {
        "profile": tuning.profile and tuning.profile.name,
        "mixed-cpus": tuning.mixed and "true",
        "containers-limit": tuning.containers_limit,
        "workload-partitioning": tuning.is_partitioned and "true",
    }
    return Manager(NAME, "performance-profile", {name: str(value) for name, value in options.items() if value})
