"""What the two policies have in common."""

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.document import Container
from cpumodel.managers.placing import Placement, kubelet_policy, place, unplaced
from cpumodel.state import NodeState, Terms

NAME = "nri"
REMEDY = (
    "Check that the NRI plugin runs and that nothing else writes this cpuset, "
    "then restart the plugin's pod, which places every container again."
)


def exempted(container: Container) -> Placement:
    return place(container, NAME, None, Terms(match="ignored", may_share=container.enforced or NO_CPUS))


def unpublished(state: NodeState, container: Container) -> Placement:
    if kubelet_policy(state) == "static":  # The conflict is the finding.
        return Placement(container)
    # Without its pod's annotations, or its name in them, it may be exempt.
    may_share = NO_CPUS if container.pod_uid in state.pods and container.name else container.enforced or NO_CPUS
    return unplaced(container, Terms(may_share=may_share, remedy=REMEDY))


def hides_hyperthreads(state: NodeState, container: Container, cpus: CpuSet) -> bool:
    """Whether the container has exactly one thread of each core among `cpus`."""
    enforced, topology = container.enforced, state.report.topology
    if enforced is None or topology is None or not enforced <= cpus:
        return False
    return all(len(topology.core_of[cpu] & enforced) == 1 for cpu in cpus if cpu in topology.core_of)


def terms_for(state: NodeState, container: Container, declared: CpuSet, owned: CpuSet | None = None) -> Terms:
    is_thinned = hides_hyperthreads(state, container, declared)
    return Terms(match="subset" if is_thinned else "equal", owned=owned, remedy=REMEDY)
