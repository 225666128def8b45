"""The scheduler's tests, which come before the kubelet's."""

from msgspec import Struct
from msgspec.structs import replace

from cpumodel.allocator.admission import peak
from cpumodel.kinds.nodes import NodeObject
from cpumodel.kinds.pods import PodObject
from cpumodel.kinds.scheduling import Match, Taint
from cpumodel.state import NodeState
from cpumodel.text import counted

CORDON = Taint("node.kubernetes.io/unschedulable", "NoSchedule")


class Budget(Struct, frozen=True, gc=False):
    """What the scheduler believes to be left on a node. `pods` is `None` where its limit is unknown."""

    millicores: int
    pods: int | None

    def room_for(self, asked: int) -> int | None:
        """For pods that request so many millicores. `None` where nothing limits it."""
        most = self.millicores // asked if asked else self.pods
        if most is None:
            return None
        return max(0, most if self.pods is None else min(most, self.pods))

    def with_pods(self, pod: PodObject, number: int) -> "Budget":
        """A negative number takes pods away."""
        millicores = self.millicores - number * requested_millicores(pod)
        return replace(self, millicores=millicores, pods=None if self.pods is None else self.pods - number)

    def why_not(self, millicores: int) -> str:
        if self.pods is not None and self.pods <= 0:
            return "the node already runs as many pods as it may"
        left, asked = max(0, self.millicores) / 1000, millicores / 1000
        return f"the pod requests {counted(asked, 'CPU')}, and the requests of the node's pods leave {left:g}"


def budget_of(state: NodeState) -> Budget | None:
    """`None` without current pod objects, or where the node's allocatable CPU is unknown."""
    node, pods = state.objects.node, state.objects.pods
    allocatable = node.allocatable_millicores if node else None
    allocatable = _configured_allocatable(state) if allocatable is None else allocatable
    if pods is None or "pods" in state.objects.unavailable or allocatable is None:
        return None
    active = [pod for pod in pods if not pod.is_finished]
    most_pods = node.allocatable_pods if node else None
    return Budget(allocatable - sum(map(requested_millicores, active)), most_pods and most_pods - len(active))


def requested_millicores(pod: PodObject) -> int:
    """During a resize the larger of the two sizes counts, unless the new one was found infeasible."""
    is_infeasible = pod.resize_pending == "Infeasible"
    amounts = (
        (c.kind, (is_infeasible and c.admitted_millicores) or max(c.asked_millicores or 0, c.admitted_millicores or 0))
        for c in pod.containers
    )
    return (pod.pod_millicores or peak(amounts)) + pod.overhead_millicores


def why_unselected(pod: PodObject, node: NodeObject) -> str | None:
    for key, value in pod.scheduling.selector.items():
        if node.labels.get(key) != value:
            return f"the pod's nodeSelector wants the label {key}={value}"
    terms = pod.scheduling.terms
    if terms is not None and not any(term and all(_holds(match, node) for match in term) for term in terms):
        return "the node does not match the pod's required node affinity"
    return None


def untolerated(pod: PodObject, node: NodeObject) -> list[Taint]:
    if not (node.taints or node.is_cordoned):
        return []
    taints = dict.fromkeys([*[CORDON] * node.is_cordoned, *node.taints])
    return [taint for taint in taints if not any(one.covers(taint) for one in pod.scheduling.tolerations)]


def _holds(match: Match, node: NodeObject) -> bool:
    value = node.name if match.is_field else node.labels.get(match.key)
    if match.operator in ("Gt", "Lt"):
        try:
            (bound,) = match.values
            return int(value or "") > int(bound) if match.operator == "Gt" else int(value or "") < int(bound)
        except ValueError:
            return False
    is_met = value in match.values if match.operator in ("In", "NotIn") else value is not None
    return is_met == (match.operator in ("In", "Exists"))


def _configured_allocatable(state: NodeState) -> int | None:
    topology, config = state.report.topology, state.report.kubelet_config
    if topology is None or config is None:
        return None
    return 1000 * len(topology.online) - (1000 * len(config.reserved_cpus or ()) or config.reserved_millicores)
