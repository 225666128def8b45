"""The kubelet's refusals, in sentences that say which rule stands in the way."""

from cpumodel.allocator.admission import Kubelet
from cpumodel.allocator.errors import AllocationError, NotEnoughCpusError, SmtAlignmentError, TopologyAffinityError
from cpumodel.text import counted, listed


def describe_refusal(error: AllocationError, kubelet: Kubelet, needed: int) -> str:
    """`needed` is the most that the pod's containers hold at once."""
    who = f"the container {error.container}" if error.container else "the whole pod"
    if isinstance(error, SmtAlignmentError) and error.physical is None:
        return f"full-pcpus-only grants whole cores of {error.per_core} CPUs, and {who} asks for {error.requested}"
    if isinstance(error, SmtAlignmentError):
        return (
            f"full-pcpus-only counts {counted(error.physical or 0, 'free CPU')} outside the reserved cores "
            f"when {who} asks for {error.requested}"
        )
    if isinstance(error, TopologyAffinityError) and needed <= len(kubelet.free):
        return _misaligned(error, kubelet, who)
    if needed > len(kubelet.free):
        return f"the pod needs {counted(needed, 'exclusive CPU')}, and the node has {len(kubelet.free)} free"
    if isinstance(error, NotEnoughCpusError):
        return f"its earlier containers leave too few CPUs for {who}"
    return f"a defect in distribute-cpus-across-numa makes its account for {who} fail to add up"


def _misaligned(error: TopologyAffinityError, kubelet: Kubelet, who: str) -> str:
    place = "one NUMA node" if error.most_nodes == 1 else f"{error.most_nodes} NUMA nodes"
    rule = f"{kubelet.policy.topology} wants the {counted(error.requested, 'CPU')} of {who} on {place}"
    if error.reused:
        nodes = listed([str(node) for node in error.reused], most=8)
        there = sum(error.free[node] for node in error.reused)
        return f"{rule}, and it must follow its init container to NUMA {nodes}, where it can have {there}"
    return f"{rule}, and the NUMA nodes have {listed([str(free) for free in error.free.values()], most=16)} free"
