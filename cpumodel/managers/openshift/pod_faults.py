"""What a pod asked of CRI-O and did not get. CRI-O ignores such requests without an error."""

import shlex
from collections.abc import Iterator

from cpumodel.cpuset import NO_CPUS
from cpumodel.document import Container, Finding, Unchecked
from cpumodel.kinds.pod_containers import PodContainer
from cpumodel.kinds.pods import PodObject
from cpumodel.managers.openshift import requests
from cpumodel.managers.openshift.effects import missing_effects
from cpumodel.managers.openshift.notes import CODE, note
from cpumodel.managers.openshift.tuning import NAME, Tuning
from cpumodel.rules.common import grant_key
from cpumodel.state import NodeState
from cpumodel.text import listed


def pod_faults(state: NodeState, tuning: Tuning) -> Iterator[Finding | Unchecked]:
    for container in state.running:
        pod, spec = state.pods.get(container.pod_uid), state.spec_of(container)
        if pod is None or spec is None:
            continue
        if requests.asks_for_mixed(pod, spec) and (why := _why_not_mixed(tuning, pod, spec, container)):
            message = f"{container.subject} asks for the mixed set but does not get it: {why}."
            yield _ignored(f"opt-in/{grant_key(container)}", tuning, pod, container, message)
        yield from _of_annotations(state, tuning, pod, spec, container)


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


def _of_annotations(
    state: NodeState, tuning: Tuning, pod: PodObject, spec: PodContainer, container: Container
) -> Iterator[Finding | Unchecked]:
    # A pod's annotations are meant for its pinned containers. Beside those, a fractional sidecar is no fault.
    has_pinned = pod.qos == "Guaranteed" and any(requests.has_whole_cpus(other) for other in pod.containers)
    if spec.kind != "app" or (has_pinned and not requests.has_whole_cpus(spec)):
        return
    missing, obstacle = missing_effects(state, pod, container), _obstacle(pod, spec)
    if unmet := [key for key, is_missing in missing.items() if is_missing or (obstacle and is_missing is None)]:
        why = obstacle or "the node does not show the effect"
        message = f"{container.subject} does not get what {listed(unmet, most=5)} should give it: {why}."
        yield _ignored(f"annotations/{grant_key(container)}", tuning, pod, container, message)
    elif unseen := [key for key, is_missing in missing.items() if is_missing is None]:
        yield Unchecked(CODE, f"the effect of {listed(unseen, most=5)} is out of sight", [container.subject])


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
