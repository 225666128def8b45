"""Which of a pod's containers the kubelet's static policy pins, and what stands in the way of the others."""

from cpumodel.allocator.admission import Need, peak
from cpumodel.kinds.pod_containers import PodContainer
from cpumodel.kinds.pods import PodObject

_GAPS = {
    "cpu-limit": "has no resources.limits.cpu",
    "memory-limit": "has no resources.limits.memory",
    "cpu-request": "has a resources.requests.cpu that differs from its resources.limits.cpu",
    "memory-request": "has a resources.requests.memory that differs from its resources.limits.memory",
}


def why_shared(pod: PodObject, container: PodContainer) -> str | None:
    """A sentence that names the container and the field, or `None` if this container qualifies."""
    if container.kind == "ephemeral":
        return f"The container {container.name} is ephemeral, and those are never pinned."
    if pod.has_pod_resources:
        return "The pod sets spec.resources, and the kubelet pins no container of such a pod."
    culprit = next((c for c in (container, *pod.containers) if c.qos_gap and c.kind != "ephemeral"), None)
    if pod.qos != "Guaranteed" and culprit and culprit.qos_gap:
        return f"The pod is not Guaranteed, because its container {culprit.name} {_GAPS[culprit.qos_gap]}."
    if pod.qos not in (None, "Guaranteed"):
        return f"The pod is {pod.qos}, and only Guaranteed pods are pinned."
    millicores = container.admitted_millicores or container.asked_millicores or 0
    if not millicores or millicores % 1000:
        return (
            f"The container {container.name} has a resources.requests.cpu of {millicores}m, "
            "which is not a whole number of CPUs."
        )
    return None


def needs_of(pod: PodObject) -> list[Need]:
    """As a new pod with this spec would have them."""
    return [
        Need(c.name, c.kind, 0 if why_shared(pod, c) else (c.asked_millicores or 0) // 1000)
        for c in pod.containers
        if c.kind != "ephemeral"
    ]


def exclusive_cpus(pod: PodObject) -> int:
    return peak((need.kind, need.cpus) for need in needs_of(pod))
