"""What a pod asked of CRI-O and did not get. CRI-O ignores such requests without an error."""

import shlex
from collections.abc import Iterator

from cpumodel.cpuset import NO_CPUS
from cpumodel.document import Container, Finding
from cpumodel.kinds.pods import PodContainer, PodObject
from cpumodel.managers.openshift import requests
from cpumodel.managers.openshift.notes import note
from cpumodel.managers.openshift.placement import tuned_cgroup
from cpumodel.managers.openshift.tuning import NAME, Tuning
from cpumodel.rules.common import grant_key
from cpumodel.state import NodeState
from cpumodel.text import listed

_BALANCING, _QUOTA, _IRQS = "cpu-load-balancing.crio.io", "cpu-quota.crio.io", "irq-load-balancing.crio.io"
_SWITCHES = (_BALANCING, _QUOTA, _IRQS)
_POWER = ("cpu-c-states.crio.io", "cpu-freq-governor.crio.io")
_OFF = ("disable", "true")


def pod_faults(state: NodeState, tuning: Tuning) -> Iterator[Finding]:
    for container in state.running:
        pod, spec = state.pods.get(container.pod_uid), state.spec_of(container)
        if pod is None or spec is None:
            continue
        if requests.asks_for_mixed(pod, spec) and (why := _why_not_mixed(tuning, pod, spec, container)):
            message = f"{container.subject} asks for the mixed set but does not get it: {why}."
            yield _ignored(f"opt-in/{grant_key(container)}", tuning, pod, container, message)
        if unmet := _unmet_annotations(state, pod, spec, container):
            why = _obstacle(pod, spec) or "the node does not show the effect"
            message = f"{container.subject} does not get what {listed(unmet, most=5)} should give it: {why}."
            yield _ignored(f"annotations/{grant_key(container)}", tuning, pod, container, message)


def _obstacle(pod: PodObject, spec: PodContainer) -> str | None:
    if pod.qos not in (None, "Guaranteed"):
        return f"its pod is {pod.qos}, not Guaranteed"
    if not requests.has_whole_cpus(spec):
        return f"it asks for {(spec.asked_millicores or 0) / 1000:g} CPUs, not for whole ones"
    return "its pod has no RuntimeClass" if pod.runtime_class is None else None


def _why_not_mixed(tuning: Tuning, pod: PodObject, spec: PodContainer, container: Container) -> str | None:
    if container.exclusive and container.manager == NAME:  # It is due the set, and lacking it is drift.
        return None
    if tuning.mixed == NO_CPUS:
        return "mixed CPUs is not active on this node"
    if why := _obstacle(pod, spec):
        return why
    if not requests.is_opted_in(pod, spec.name):
        return f"its pod lacks the annotation cpu-shared.crio.io/{spec.name}: enable"
    is_seen_without = tuning.mixed and container.enforced and container.exclusive
    return f"its RuntimeClass, {pod.runtime_class}, is not the profile's" if is_seen_without else None


def _unmet_annotations(state: NodeState, pod: PodObject, spec: PodContainer, container: Container) -> list[str]:
    # A pod's annotations are meant for its pinned containers. Beside those, a fractional sidecar is no fault.
    has_pinned = pod.qos == "Guaranteed" and any(requests.has_whole_cpus(other) for other in pod.containers)
    if spec.kind != "app" or (has_pinned and not requests.has_whole_cpus(spec)):
        return []
    tuned, facts, grant = tuned_cgroup(state, container), state.report.openshift, state.owned_by(container)
    is_unmet = {
        _BALANCING: tuned.is_balanced,
        _QUOTA: tuned.has_quota,
        _IRQS: grant <= facts.irq_cpus if facts and facts.irq_cpus and grant else None,
    }
    is_blocked, unmet = _obstacle(pod, spec) is not None, []
    for key in _SWITCHES:
        for_pod, own = pod.annotations.get(key), pod.annotations.get(f"{key}/{spec.name}")
        value = own or for_pod
        if value == "housekeeping" and is_blocked:
            unmet.append(key)
        elif value in _OFF and (is_blocked if is_unmet[key] is None else is_unmet[key]):
            # An invalid partition has a finding of its own.
            unmet += [] if key == _BALANCING and tuned.invalid_partition else [key]
    return unmet + [key for key in _POWER if key in pod.annotations and is_blocked]


def _ignored(key: str, tuning: Tuning, pod: PodObject, container: Container, message: str) -> Finding:
    runtime_class = tuning.profile.runtime_class if tuning.profile else "performance-<profile>"
    return note(
        key,
        "CRI-O ignores a pod's request",
        [container.subject, NAME],
        message,
        f"CRI-O acts only for a Guaranteed pod with whole CPUs and runtimeClassName: {runtime_class}, "
        "on a node whose profile has the feature. Correct the pod and recreate it.",
        f"kubectl get pod -n {shlex.quote(pod.namespace)} {shlex.quote(pod.name)} -o yaml",
    )
