"""A finished init container keeps CPUs that its pod did not reuse, and that no other pod can have."""

from collections.abc import Iterator

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.document import Container, Finding, Unchecked
from cpumodel.rules.common import SHOW_CHECKPOINT, unchecked_for
from cpumodel.state import NodeState
from cpumodel.text import cpus_phrase, listed

CODE = "init-stranded"


def check(state: NodeState) -> Iterator[Finding | Unchecked]:
    kubelet, checkpoint = state.manager("kubelet"), state.report.checkpoint
    if kubelet and kubelet.policy == "none":
        return
    if state.why_unjudged or checkpoint is None:
        yield Unchecked(CODE, state.why_unjudged or "the kubelet's checkpoint is unknown")
        return
    by_pod: dict[str, list[Container]] = {}
    for container in state.containers:
        if container.pod_uid in checkpoint.entries:
            by_pod.setdefault(container.pod_uid, []).append(container)
    doubtful = []
    for uid in sorted(checkpoint.entries.keys() - checkpoint.pod_sets.keys()):
        members = by_pod.get(uid, [])
        verdicts = [(member, _is_finished_init(state, member, members)) for member in members if member.exclusive]
        if all(verdict is False for _, verdict in verdicts):
            continue
        doubtful += [member for member, verdict in verdicts if verdict is None]
        used = CpuSet.union(member.declared or NO_CPUS for member, verdict in verdicts if not verdict)
        idle = {m.subject: cpus for m, verdict in verdicts if verdict and (cpus := (m.declared or NO_CPUS) - used)}
        if idle:
            yield _finding(uid, sorted(idle), CpuSet.union(idle.values()))
    yield from unchecked_for(CODE, "only the API tells an init container from one that waits to start", state, doubtful)


def _is_finished_init(state: NodeState, container: Container, members: list[Container]) -> bool | None:
    pod, spec = state.pods.get(container.pod_uid), state.spec_of(container)
    if pod and spec:
        # Until an app container has started, the init container may fail and run again.
        has_started = any(other.kind == "app" and other.id for other in pod.containers)
        return spec.kind == "init" and has_started and not (container.running or pod.is_finished)
    if container.running or not any(member.running is not False for member in members):
        return False
    # Only an init container's CPUs are granted a second time, and not all of a successor's need be among them.
    grant = container.declared or NO_CPUS
    successors = [member.declared or NO_CPUS for member in members if member.running and member.exclusive]
    if any(grant <= other for other in successors):
        return False
    return True if container.running is False and any(grant & other for other in successors) else None


def _finding(uid: str, subjects: list[str], cpus: CpuSet) -> Finding:
    return Finding(
        code=CODE,
        key=uid,
        severity="info",
        title="An init container's CPUs are stranded",
        cpus=cpus,
        subjects=subjects,
        message=f"{listed(subjects)} {'has finished but keeps' if len(subjects) == 1 else 'have finished but keep'} "
        f"{cpus_phrase(cpus)}, which its pod did not reuse and no other pod can have.",
        remedy="The kubelet frees them only when the pod ends. Give the init container a fractional CPU request, "
        "so that it runs on the shared pool.",
        confirm=SHOW_CHECKPOINT,
    )
