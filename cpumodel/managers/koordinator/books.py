"""What Koordinator has written on a node's pods and its NodeResourceTopology."""

from dataclasses import dataclass
from typing import NamedTuple

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.fields import Fields
from cpumodel.kinds.topologies import Koordlet
from cpumodel.managers.placing import has_current_pods, kubelet_policy, resource_topology
from cpumodel.state import NodeState
from cpumodel.structured import parse_json

NAME = "koordinator"
STATUS = "scheduling.koordinator.sh/resource-status"
QOS_LABEL = "koordinator.sh/qosClass"
_AGENT = "koordlet"


class Status(NamedTuple):
    """A pod's own CPUs, or the NUMA nodes whose shared pools it is bound to."""

    cpus: CpuSet = NO_CPUS
    numa: frozenset[int | None] = frozenset()
    error: str | None = None


@dataclass(frozen=True)
class Books:
    """`statuses` is by pod UID, and leaves out finished pods, which keep their annotation."""

    koordlet: Koordlet
    statuses: dict[str, Status]
    has_pods: bool
    kubelet_policy: str | None


def books_of(state: NodeState) -> Books | None:
    """`None` on a node that shows no sign of Koordinator."""
    published, objects = resource_topology(state), state.objects
    koordlet = published.koordlet if published else None
    statuses = {
        uid: parse_status(pod.annotations[STATUS])
        for uid, pod in state.pods.items()
        if pod.annotations.get(STATUS) and not pod.is_finished
    }
    if koordlet is None and not (any(map(any, statuses.values())) or _shows_without_api(state)):
        return None
    if koordlet is None or "topologies" in objects.unavailable:
        koordlet = Koordlet()
    return Books(koordlet, statuses, has_current_pods(state), kubelet_policy(state) or koordlet.kubelet_policy)


def _shows_without_api(state: NodeState) -> bool:
    """koordlet keeps no files on the node, but it runs there. Its cpusets stay while it restarts, as does its pod."""
    objects, report = state.objects, state.report
    if objects.topologies is not None and objects.pods is not None and not objects.unavailable:
        return False  # It would have published its pools.
    pods = [report.pod_names[pod.uid].name for pod in report.pods or () if pod.uid in report.pod_names]
    cgroups = [cgroup for pod in report.pods or () for cgroup in pod.containers]
    return (
        any(name.rpartition("-")[0].endswith(_AGENT) for name in pods)
        or any(_AGENT in (cgroup.name, cgroup.command) for cgroup in cgroups)
        or any(QOS_LABEL in pod.labels and not pod.is_finished for pod in state.pods.values())
    )


def parse_status(text: str) -> Status:
    try:
        status = Fields(parse_json(text))
        nodes = (node for node in status.children("numaNodeResources") if node.millicores("resources", "cpu"))
        return Status(status.cpus("cpuset") or NO_CPUS, frozenset(node.integer("node") or 0 for node in nodes))
    except ValueError as error:
        return Status(error=str(error))
