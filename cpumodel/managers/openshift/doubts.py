"""A node that may be tuned, though neither its files nor its objects are there to say so."""

from msgspec.structs import replace

from cpumodel.cpuset import NO_CPUS
from cpumodel.document import Container
from cpumodel.managers.openshift import requests
from cpumodel.managers.openshift.selection import is_openshift_node
from cpumodel.managers.openshift.tuning import MANAGEMENT_RESOURCE, advertised, kubelet_pool, kubelet_reserved
from cpumodel.state import NodeState, key_of


def doubtful_containers(state: NodeState) -> list[Container]:
    """Those that differ from the kubelet's account in just the way that mixed CPUs or partitioning would make them."""
    if state.report.openshift or not state.displaced or not _may_be_openshift(state):
        return []
    return [container for container in state.displaced if _may_be_crios_work(state, container)]


def with_doubts(state: NodeState) -> NodeState:
    spared = {key_of(c): replace(state.terms_of(c), match="ignored") for c in doubtful_containers(state)}
    return replace(state, terms=state.terms | spared) if spared else state


def _may_be_openshift(state: NodeState) -> bool:
    report, topology = state.report, state.report.topology
    if state.objects.profiles or is_openshift_node(state.objects.node):
        return True
    if any(map(requests.is_management, state.pods.values())):
        return True
    # Every OpenShift node runs some of the platform's pods, and a profile takes CPUs from the kernel.
    if any(pod.namespace.startswith("openshift-") for pod in report.pod_names.values()):
        return True
    if report.pod_names and topology and not (topology.isolated or topology.nohz_full):
        return False
    return any("/crio-" in cgroup.path for pod in report.pods or () for cgroup in pod.containers)


def _may_be_crios_work(state: NodeState, container: Container) -> bool:
    if container.declared is None or not container.enforced:
        return False
    declared, enforced = state.online_part(container.declared), container.enforced
    pod, reserved, default = state.pods.get(container.pod_uid), kubelet_reserved(state), kubelet_pool(state, "shared")
    if container.exclusive:
        # The mixed set is a part of the kubelet's reserved set, and never the whole.
        bound, extra = reserved or (default and default.cpus) or NO_CPUS, enforced - declared
        may_ask = pod is None and not _is_counted(state, requests.MIXED_RESOURCE)
        return may_ask and declared <= enforced and extra <= bound and extra != bound
    if _is_counted(state, MANAGEMENT_RESOURCE):
        return False
    if reserved is None:
        return enforced <= declared
    may_be_management = pod is None or requests.is_management(pod)
    return enforced == declared - reserved or (may_be_management and enforced <= reserved)


def _is_counted(state: NodeState, resource: str) -> bool:
    """The Node's capacity settles whether a feature is on."""
    return advertised(state, resource) is not None
