"""Where the kubelet's grants disagree with what pods asked for, or were promised."""

import shlex
from collections.abc import Iterator

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.document import Container, Finding, Unchecked
from cpumodel.managers.kubelet.books import NAME, Books, books_of
from cpumodel.objects import LONGEST_LIST_SECONDS
from cpumodel.rules.common import SHOW_CHECKPOINT, grant_key, stale_pods
from cpumodel.state import NodeState
from cpumodel.text import counted, cpus_phrase, listed

_CODES = ("pin-missing", "resize-stuck", "baseline-lost", "stale-assignment")
_FORGETTING_SECONDS = 120  # What a dashboard may take to mark the old objects of a large cluster as unknown.


def faults(state: NodeState) -> Iterator[Finding | Unchecked]:
    manager = state.manager(NAME)
    if manager and manager.policy == "none":
        return
    books = books_of(state.report)
    if books is None:
        yield from (Unchecked(code, state.why_unjudged or "the kubelet's grants are unknown") for code in _CODES)
        return
    if books.default_cpus is None:
        yield from (
            Unchecked(code, "the kubelet's checkpoint is unknown") for code in ("baseline-lost", "stale-assignment")
        )
    if state.objects.pods is None:
        yield from (Unchecked(code, "it needs the pods from the API") for code in ("pin-missing", "resize-stuck"))
    if any(container.running is None for container in state.containers):
        yield from (Unchecked(code, "it is not known which containers run") for code in _CODES[:3])
    for container in state.running:
        pod = state.pods.get(container.pod_uid)
        if not (container.baseline or (pod and (pod.resize_pending or (pod.qos or container.qos) == "Guaranteed"))):
            continue
        grant = books.grants.get(container.pod_uid, {}).get(container.name or "", NO_CPUS)
        yield from _pin_missing(state, books, container, grant)
        yield from _resize_stuck(state, container, grant)
        yield from _baseline_lost(container, grant)
    yield from _stale_assignments(state, books)


def _pin_missing(state: NodeState, books: Books, container: Container, grant: CpuSet) -> Iterator[Finding]:
    pod, spec = state.pods.get(container.pod_uid), state.spec_of(container)
    if not (pod and spec) or (pod.qos or container.qos) != "Guaranteed" or pod.has_pod_resources or pod.is_finished:
        return
    if books.default_cpus is None and spec.kind == "init":  # PodResources does not list it.
        return
    # During a resize the spec is only a wish.
    due = spec.admitted_millicores or (None if pod.resize_pending else spec.asked_millicores)
    if not due or due % 1000 or due // 1000 == len(grant):
        return
    holds = f"holds {len(grant)} ({grant})" if grant else "has no grant and runs on the shared pool"
    cause = "The kubelet does not change a grant when a pod is resized." if grant else "The kubelet has lost its grant."
    yield Finding(
        code="pin-missing",
        key=grant_key(container),
        severity="critical",
        title="A container lacks its exclusive CPUs",
        cpus=grant,
        subjects=[container.subject],
        message=f"{container.subject} was admitted with {counted(due // 1000, 'exclusive CPU')} but {holds}.",
        remedy=f"{cause} Recreate the pod, so that it is admitted again; restarting the container is not enough.",
        confirm=SHOW_CHECKPOINT,
        # A kubelet that keeps baselines resizes grants, and the pod's object may be older than that.
        settle_seconds=LONGEST_LIST_SECONDS + _FORGETTING_SECONDS if container.baseline else None,
    )


def _resize_stuck(state: NodeState, container: Container, grant: CpuSet) -> Iterator[Finding]:
    pod, spec = state.pods.get(container.pod_uid), state.spec_of(container)
    if not (pod and spec and pod.resize_pending and container.exclusive and grant):
        return
    asked, admitted = (spec.asked_millicores or 0) / 1000, (spec.admitted_millicores or 1000 * len(grant)) / 1000
    if asked == admitted:
        return
    is_deferred = pod.resize_pending == "Deferred"
    yield Finding(
        code="resize-stuck",
        key=grant_key(container),
        severity="warning",
        title="A resize is stuck",
        cpus=grant,
        subjects=[container.subject],
        message=f"The resize of {container.subject} is {pod.resize_pending.lower()}: it asks for {asked:g} CPUs, "
        f"was admitted with {admitted:g} and holds {len(grant)} ({grant}).",
        remedy=(
            "The kubelet will try again when there is room. " if is_deferred else "The kubelet will not try again. "
        )
        + "Recreate the pod at the new size, or set its request back.",
        confirm=shlex.join(["kubectl", "describe", "pod", "-n", pod.namespace, pod.name]),
    )


def _baseline_lost(container: Container, grant: CpuSet) -> Iterator[Finding]:
    if container.baseline and (lost := container.baseline - grant):
        yield Finding(
            code="baseline-lost",
            key=grant_key(container),
            severity="critical",
            title="A promised CPU was taken away",
            cpus=lost,
            subjects=[container.subject],
            message=f"{container.subject} was promised {cpus_phrase(container.baseline)} at first admission, "
            f"but its grant {grant} lacks {lost}.",
            remedy="Threads that pinned themselves to the first CPUs have lost theirs. Recreate the pod.",
            confirm=SHOW_CHECKPOINT,
        )


def _stale_assignments(state: NodeState, books: Books) -> Iterator[Finding | Unchecked]:
    stale = stale_pods(state, books.grants)
    if state.objects.pods is None and (stale or state.report.pods is None):
        yield Unchecked("stale-assignment", "only the API tells a pod that is gone from one that has not started")
        return
    for uid in sorted(stale):
        subjects = [container.subject for container in state.containers if container.pod_uid == uid]
        cpus = CpuSet.union(books.grants[uid].values())
        yield Finding(
            code="stale-assignment",
            key=uid,
            severity="info",
            title="A grant has outlived its pod",
            cpus=cpus,
            subjects=subjects,
            message=f"The kubelet still grants {cpus_phrase(cpus)} to {listed(subjects or [uid])}, "
            f"whose pod {'has finished' if uid in state.pods else 'is gone'}.",
            remedy="Nothing is lost: the kubelet frees them before its next admission. If it lasts, check that the "
            "kubelet can reach the API server.",
            confirm=SHOW_CHECKPOINT,
        )
