"""The events in which a kubelet refuses a pod."""

from msgspec import Struct

from cpumodel.fields import Fields
from cpumodel.kinds.base import Kind

REASONS = {
    "UnexpectedAdmissionError",
    "SMTAlignmentError",
    "TopologyAffinityError",
    "EmptyPodSharedPoolError",
    "OutOfcpu",
}


class Rejection(Struct, frozen=True):
    """`time` is RFC 3339."""

    node: str
    namespace: str
    pod: str
    pod_uid: str | None
    reason: str
    message: str
    time: str | None


def trim(event: Fields) -> Rejection | None:
    # The second of each pair is the spelling of events.k8s.io.
    pod = event.child("involvedObject") or event.child("regarding")
    node = event.text("source", "host") or event.text("deprecatedSource", "host") or event.text("reportingInstance")
    if event.text("reason") not in REASONS or pod.text("kind") != "Pod" or node is None:
        return None
    return Rejection(
        node=node,
        namespace=pod.text("namespace") or "default",
        pod=pod.required("name"),
        pod_uid=pod.text("uid"),
        reason=event.required("reason"),
        message=event.text("message") or event.text("note") or "",
        time=event.text("firstTimestamp") or event.text("eventTime") or event.text("metadata", "creationTimestamp"),
    )


KIND = Kind(
    "Event", "rejections", "", ["v1"], "events", trim, lambda r: [r.node], "type=Warning,involvedObject.kind=Pod"
)
