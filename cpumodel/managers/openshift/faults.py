"""OpenShift's own findings, and which of them cannot be checked."""

from collections.abc import Iterator

from cpumodel.document import Finding, Unchecked
from cpumodel.managers.openshift.doubts import doubtful_containers
from cpumodel.managers.openshift.node_faults import node_faults
from cpumodel.managers.openshift.notes import CODE
from cpumodel.managers.openshift.pod_faults import pod_faults
from cpumodel.managers.openshift.profile_faults import DRIFT, INVALID, profile_faults
from cpumodel.managers.openshift.selection import is_openshift_node
from cpumodel.managers.openshift.tuning import NAME, Tuning, kubelet_reserved, tuning_of
from cpumodel.managers.placing import has_failed
from cpumodel.state import NodeState


def faults(state: NodeState) -> Iterator[Finding | Unchecked]:
    tuning, objects = tuning_of(state), state.objects
    is_unreadable = has_failed(state, NAME)
    if tuning is None and (doubtful := doubtful_containers(state)):
        reason = "it may be OpenShift's mixed CPUs or workload partitioning: mount /etc/crio, or give the Node"
        yield Unchecked("cpuset-drift", reason, sorted(container.subject for container in doubtful))
    if not (tuning or is_unreadable or objects.profiles or is_openshift_node(objects.node)):
        return
    if is_unreadable:
        yield from (Unchecked(code, "OpenShift's files cannot all be read") for code in (DRIFT, CODE))
    if "profiles" in objects.unavailable or objects.profiles is None:
        yield from (Unchecked(code, "it needs the PerformanceProfiles from the API") for code in (INVALID, DRIFT))
    else:
        yield from profile_faults(state, tuning)
    is_unavailable = objects.unavailable.keys() & {"profiles", "pods", "nodes"}
    if is_unavailable or (tuning and None in (objects.profiles, objects.pods, objects.node)):
        yield Unchecked(CODE, "some of OpenShift's checks need the profiles, the Node and its pods", [NAME])
    if tuning:
        yield from node_faults(state, tuning)
        yield from pod_faults(state, tuning)
        yield from _gaps_on_node(state, tuning)
        yield from _gaps_in_drift(state, tuning)


def _gaps_on_node(state: NodeState, tuning: Tuning) -> Iterator[Unchecked]:
    report = state.report
    if all(source.name == "cluster" for source in report.sources) and report.pods is None:
        # What the objects alone can tell must still be able to resolve.
        yield Unchecked(CODE, "some of OpenShift's checks need an agent on the node", [f"{NAME}/shared"])
    elif state.why_unjudged or report.topology is None:
        yield Unchecked(CODE, state.why_unjudged or "the topology is unknown")
    elif report.openshift is None or None in (tuning.mixed, tuning.isolated, kubelet_reserved(state)):
        pinned = [container.subject for container in state.running if container.exclusive]
        yield Unchecked(CODE, "some of the node's CPU sets are unknown", [f"{NAME}/shared", *sorted(pinned)])


def _gaps_in_drift(state: NodeState, tuning: Tuning) -> Iterator[Unchecked]:
    """Containers that `placed` gave the benefit of the doubt."""
    pinned = [container for container in state.running if container.exclusive]
    if tuning.mixed is None and (doubtful := [c.subject for c in pinned if state.terms_of(c).match == "ignored"]):
        yield Unchecked("cpuset-drift", "the mixed set is unknown", sorted(doubtful))
    if "pods" in state.objects.unavailable:
        affected = state.running if tuning.is_partitioned else pinned if tuning.mixed else []
        if doubtful := [c.subject for c in affected if c.pod_uid not in state.pods]:
            yield Unchecked("cpuset-drift", "only the pods tell who is due the mixed or reserved set", sorted(doubtful))
