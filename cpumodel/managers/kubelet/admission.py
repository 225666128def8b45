"""What the kubelet would start from when it admits its next pod."""

from msgspec.structs import replace

from cpumodel.allocator.admission import Kubelet
from cpumodel.allocator.errors import UnpredictableError
from cpumodel.allocator.machine import Machine
from cpumodel.allocator.policy import TOPOLOGY_POLICIES, Policy
from cpumodel.allocator.room import largest_fit
from cpumodel.cpuset import CpuSet
from cpumodel.managers.kubelet.books import NAME, Books
from cpumodel.rules.common import stale_pods
from cpumodel.state import NodeState
from cpumodel.text import cpus_phrase, excerpt


def with_admission(state: NodeState, books: Books | None) -> NodeState:
    """Adds the model of admission, or why there is none, and the `largest_fit` that follows from it."""
    try:
        kubelet = _kubelet(state, books)
        largest = largest_fit(kubelet)
    except UnpredictableError as doubt:
        return replace(state, admission=str(doubt))
    pools = [
        replace(pool, capacity=replace(pool.capacity, largest_fit=largest))
        if pool.manager == NAME and pool.capacity
        else pool
        for pool in state.pools
    ]
    return replace(state, admission=kubelet, pools=pools)


def _kubelet(state: NodeState, books: Books | None) -> Kubelet:
    topology, config = state.report.topology, state.report.kubelet_config
    reserved = next((pool.cpus for pool in state.pools if pool.manager == NAME and pool.role == "reserved"), None)
    if topology is None:
        raise UnpredictableError("the topology is unknown")
    if books is None or books.default_cpus is None:
        raise UnpredictableError("the kubelet's checkpoint is unknown")
    if config is None or config.policy != "static":
        raise UnpredictableError("the configuration that the kubelet runs with is unknown")
    if reserved is None:
        raise UnpredictableError("the reserved CPUs are unknown")
    policy = Policy.of(config)
    if unknown := [*policy.unknown_options, *{policy.topology}.difference(TOPOLOGY_POLICIES)]:
        raise UnpredictableError(f"the effect of the kubelet's setting {excerpt(unknown[0])} is unknown")
    known = books.default_cpus | books.held | reserved
    if gone := known - topology.online:
        raise UnpredictableError(f"the kubelet still counts on the offline {cpus_phrase(gone)}")
    # Between the two writes of a grant or a release, CPUs are in neither place. So are those that came online later.
    listed, unlisted = state.report.pod_resources, topology.online - known
    if unlisted and (listed is None or listed.allocatable & unlisted):
        raise UnpredictableError(f"the kubelet's checkpoint does not account for {cpus_phrase(unlisted)}")
    machine = Machine.of(topology, state.report.numbering, known)
    if machine is None:
        raise UnpredictableError("the topology is incomplete, or has too many NUMA nodes")
    return Kubelet(machine, policy, reserved, (books.default_cpus | _stale_cpus(state, books)) - reserved)


def _stale_cpus(state: NodeState, books: Books) -> CpuSet:
    """The kubelet sweeps them up before it admits anything."""
    sets = state.report.checkpoint.pod_sets if state.report.checkpoint else {}
    stale = stale_pods(state, books.grants)
    return CpuSet.union(cpus for uid in stale for cpus in (*books.grants[uid].values(), sets.get(uid)) if cpus)
