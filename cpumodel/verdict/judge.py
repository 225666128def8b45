"""From a node's document to the verdict on one of its pods."""

from collections.abc import Sequence

from msgspec.structs import asdict, replace

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.document import Container, Finding, NodeDocument
from cpumodel.kinds.pods import PodObject
from cpumodel.objects import ClusterObjects
from cpumodel.verdict.neighbours import may_be_on, neighbours_of
from cpumodel.verdict.pinning import finding_on, has_grant, judge_pinning, runs_on
from cpumodel.verdict.sentence import sentence_for, why_not_running
from cpumodel.verdict.shapes import ContainerVerdict, PodVerdict

# These name CPUs that a pod may well hold, and are no matter of that pod's.
_ABOUT_THE_NODE = ("pool-exhausted", "pool-fragmented", "profile-drift", "profile-invalid", "restart-unsafe")


def judge_pod(document: NodeDocument, objects: ClusterObjects, namespace: str, name: str) -> PodVerdict | None:
    """`None` if neither the node nor the objects know such a pod."""
    named = [c for c in document.containers if (c.namespace, c.pod) == (namespace, name)]
    specs = [pod for pod in objects.pods or () if (pod.namespace, pod.name) == (namespace, name)]
    rejection = next((one for one in objects.rejections or () if (one.namespace, one.pod) == (namespace, name)), None)
    # A pod that was made again has its predecessor's name, whose grant may still be there.
    uids = [*(c.pod_uid for c in named if c.running), *(pod.uid for pod in specs), *(c.pod_uid for c in named)]
    if not (uids or rejection):
        return None
    uid = next(iter(uids), None)
    pod = next((pod for pod in specs if pod.uid == uid), None)
    containers = [_judged(document, c, pod) for c in named if c.pod_uid == uid]
    running = [c for c in containers if c.running is not False]
    holders = [c for c in running if has_grant(c)]
    cpus = _cpus_of(document, holders or running)
    others = [c for c in document.containers if c.pod_uid != uid]
    findings = [finding for finding in document.findings if _concerns(finding, containers, holders)]
    subjects = {container.subject for container in containers}
    verdict = PodVerdict(
        namespace=namespace,
        name=name,
        uid=uid,
        node=document.name,
        simulated=document.simulated,
        observed_at=document.observed_at,
        workload=pod.workload if pod else None,
        qos=next((c.qos for c in containers if c.qos), pod.qos if pod else None),
        pinned=_is_pinned(document, running),
        alone=None,
        message="",
        cpus=cpus,
        containers=containers,
        neighbours=None if cpus is None else neighbours_of(document, cpus, others),
        interrupts=None,
        host_tasks=None,
        findings=findings,
        unchecked=[gap for gap in document.unchecked if not gap.subjects or subjects.intersection(gap.subjects)],
    )
    if not running:
        return replace(verdict, message=why_not_running(verdict, pod, rejection))
    if cpus is not None and document.interrupts is not None:
        verdict = replace(verdict, interrupts=[one for one in document.interrupts if one.cpu in cpus])
    if cpus is not None and document.host_tasks is not None:
        verdict = replace(verdict, host_tasks=[task for task in document.host_tasks if task.cpus & cpus])
    rivals = _rivals(verdict, holders)
    beside = [*others, *(c for c in running if not has_grant(c))]
    if rivals or (verdict.pinned is False and not holders):
        verdict = replace(verdict, alone=False)
    elif holders and cpus and not any(may_be_on(document, other, cpus) for other in beside):
        verdict = replace(verdict, alone=True)
    if document.topology is None:  # Who shares its cores is then unknown, and a list would pass for whole.
        verdict = replace(verdict, neighbours=None)
    return replace(verdict, message=sentence_for(verdict, rivals))


def reworded(verdict: PodVerdict) -> PodVerdict:
    """With the sentence that its other fields now call for."""
    running = [c for c in verdict.containers if c.running is not False]
    rivals = _rivals(verdict, [c for c in running if has_grant(c)])
    return replace(verdict, message=sentence_for(verdict, rivals)) if running else verdict


def _judged(document: NodeDocument, container: Container, pod: PodObject | None) -> ContainerVerdict:
    pinned, reason = judge_pinning(document, container, pod)
    return ContainerVerdict(**asdict(container), pinned=pinned, reason=reason)


def _is_pinned(document: NodeDocument, running: Sequence[ContainerVerdict]) -> bool | None:
    """A sidecar that never asked for CPUs of its own does not count against its pod."""
    due = [c for c in running if has_grant(c) or finding_on(document, c, ["pin-missing"])]
    answers = {container.pinned for container in due or running}
    if due and False in answers:
        return False
    return None if None in answers or not answers else answers == {True}


def _cpus_of(document: NodeDocument, containers: Sequence[Container]) -> CpuSet | None:
    """Less the mixed set, which is shared by design."""
    sets = []
    for container in containers:
        cpus, owned = runs_on(document, container), container.owned or NO_CPUS
        if cpus is None:
            return None
        sets.append(cpus - ((container.declared or NO_CPUS) - owned) if owned else cpus)
    return CpuSet.union(sets) if sets else None


def _concerns(finding: Finding, containers: Sequence[Container], holders: Sequence[Container]) -> bool:
    if finding.code == "node-silent" or any(container.subject in finding.subjects for container in containers):
        return True
    return finding.code not in _ABOUT_THE_NODE and any(finding.cpus & (c.owned or NO_CPUS) for c in holders)


def _rivals(verdict: PodVerdict, holders: Sequence[Container]) -> dict[str, CpuSet]:
    """Whatever else may run on the CPUs of its containers with a grant."""
    if not holders:
        return {}
    rivals: dict[str, CpuSet] = {}
    for one in verdict.neighbours or ():
        if one.shares == "cpu":
            rivals[one.subject] = rivals.get(one.subject, NO_CPUS) | one.cpus
    granted = {container.subject for container in holders}
    for finding in verdict.findings:  # The pod's own containers, and grants that are not enforced.
        if finding.code == "exclusive-overlap" and finding.subjects[0] in granted:
            rivals = dict.fromkeys(finding.subjects[1:], finding.cpus) | rivals
    # The rule knows a task that is on these CPUs from one that is merely allowed on many.
    invaded = CpuSet.union(f.cpus for f in verdict.findings if f.code == "host-task-on-exclusive")
    for task in sorted(verdict.host_tasks or (), key=lambda task: len(task.cpus)):
        if cpus := task.cpus & invaded:
            who = f"the host task {task.command} (PID {task.pid})" if task.pid else "a host task"
            rivals[who] = rivals.get(who, NO_CPUS) | cpus
            invaded -= cpus
    return rivals
