"""CPUs are free, but NUMA or SMT rules keep a container from having them all."""

from collections.abc import Iterator

from cpumodel.allocator.admission import Kubelet
from cpumodel.allocator.errors import UnpredictableError
from cpumodel.allocator.room import admits, largest_fit
from cpumodel.document import Finding, Unchecked
from cpumodel.fit.pinning import exclusive_cpus, needs_of
from cpumodel.fit.rejections import cause_of
from cpumodel.kinds.pods import PodObject
from cpumodel.rules.common import SHOW_CHECKPOINT
from cpumodel.state import NodeState
from cpumodel.text import counted, listed

CODE = "pool-fragmented"
_POOL = "kubelet/allocatable"


def check(state: NodeState) -> Iterator[Finding | Unchecked]:
    kubelet = state.admission
    if isinstance(kubelet, str):
        yield Unchecked(CODE, kubelet)
    elif kubelet is None and (reason := state.why_unjudged):
        yield Unchecked(CODE, reason)
    elif kubelet:
        try:
            (largest,) = (p.capacity.largest_fit or 0 for p in state.pools if p.manager == "kubelet" and p.capacity)
            # The siblings of reserved CPUs are free, and under full-pcpus-only no move would make them of use.
            usable = kubelet.physical if kubelet.policy.whole_cores else len(kubelet.free)
            if largest < usable and largest < largest_fit(kubelet.emptied()):
                yield _finding(kubelet, largest, [pod for pod in state.pods.values() if _is_victim(kubelet, pod)])
        except UnpredictableError as doubt:
            yield Unchecked(CODE, str(doubt))


def _is_victim(kubelet: Kubelet, pod: PodObject) -> bool:
    """Not a pod that would fit by now, nor one that not even the empty node would take."""
    if not (pod.rejection and cause_of(pod.rejection) == "cpu" and 0 < exclusive_cpus(pod) <= len(kubelet.free)):
        return False
    return not admits(kubelet, needs_of(pod)) and admits(kubelet.emptied(), needs_of(pod))


def _finding(kubelet: Kubelet, largest: int, victims: list[PodObject]) -> Finding:
    policy = kubelet.policy
    rules = [*[policy.topology] * policy.demands_alignment, *["full-pcpus-only"] * policy.whole_cores]
    by_node = listed([str(len(node & kubelet.free)) for node in kubelet.machine.numa.values()], most=16)
    spread = f" ({by_node} by NUMA node)" if len(kubelet.machine.numa) > 1 else ""
    # Workloads, not pods: a controller adds a failed pod every few seconds.
    workloads = sorted({f"{pod.namespace}/{pod.workload.partition('/')[2]}" for pod in victims})
    rejected = f"; {listed(workloads)} asked for no more than is free and was rejected" if workloads else ""
    return Finding(
        code=CODE,
        key=_POOL,
        severity="warning" if victims else "info",
        title="The free CPUs are fragmented",
        cpus=kubelet.free,
        subjects=[_POOL],
        message=f"The node has {counted(len(kubelet.free), 'free CPU')}{spread}, but under "
        f"{listed(rules or ['distribute-cpus-across-numa'])} the largest container that fits has {largest}{rejected}.",
        remedy="The scheduler only counts CPUs, and will keep sending pods that the kubelet refuses. "
        "`coreatlas fit` names the nodes that have room, or the pods whose move would make some.",
        confirm=SHOW_CHECKPOINT,
    )
