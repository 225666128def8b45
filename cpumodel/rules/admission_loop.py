"""A controller keeps making pods that the kubelet keeps refusing."""

import shlex
from collections.abc import Iterator

from cpumodel.allocator.admission import Kubelet
from cpumodel.allocator.errors import AllocationError, UnpredictableError
from cpumodel.document import Finding, Unchecked
from cpumodel.fit.pinning import exclusive_cpus, needs_of
from cpumodel.fit.refusals import describe_refusal
from cpumodel.fit.rejections import Rejected, cause_of, rejections_by_workload
from cpumodel.moments import MINUTE, to_datetime
from cpumodel.state import NodeState
from cpumodel.subjects import object_subject

CODE = "admission-loop"
_REJECTIONS = 3
_WINDOW_MS = 5 * MINUTE


def check(state: NodeState) -> Iterator[Finding | Unchecked]:
    """A finding here has an expiry, which is what keeps old failed pods quiet."""
    objects = state.objects
    has_source = any(getattr(objects, f) is not None and f not in objects.unavailable for f in ("pods", "rejections"))
    if not has_source:
        if state.admission is not None or state.why_unjudged or objects.unavailable.keys() & {"pods", "rejections"}:
            yield Unchecked(CODE, "it needs the pods or the events from the API")
        return
    for workload, rejected in rejections_by_workload(objects).items():
        if len(rejected) >= _REJECTIONS and rejected[-1].at - rejected[-_REJECTIONS].at < _WINDOW_MS:
            yield _finding(state, workload, rejected)


def _finding(state: NodeState, workload: str, rejected: list[Rejected]) -> Finding:
    last = rejected[-1].rejection
    number = sum(rejected[-1].at - one.at < _WINDOW_MS for one in rejected)
    selector = f"spec.nodeName={state.name},status.phase=Failed"
    return Finding(
        code=CODE,
        key=workload,
        severity="critical",
        title="The kubelet keeps rejecting a workload",
        # Its kind is unknown once the failed pods are deleted, and a subject must not change with that.
        subjects=[object_subject(last.namespace, "Workload", workload.partition("/")[2])],
        message=f"The kubelet rejected {number} pods of {workload} within 5 minutes, with {last.reason}: "
        f"{_cause(state, rejected)}.",
        remedy="The scheduler does not know the kubelet's rules, so it keeps choosing this node. Steer the workload "
        "elsewhere or make room, and then delete its failed pods. `coreatlas fit` shows where it would fit.",
        confirm=shlex.join(["kubectl", "get", "pods", "-n", last.namespace, "--field-selector", selector]),
        expires_at=to_datetime(rejected[-_REJECTIONS].at + _WINDOW_MS),
    )


def _cause(state: NodeState, rejected: list[Rejected]) -> str:
    last = rejected[-1].rejection
    its_words = last.message.removeprefix("Pod was rejected: ").rstrip(".")[:300] or "it gave no more detail"
    if (cause := cause_of(last)) != "cpu":
        blamed = {"memory": "the cause is memory, not CPUs", "device": "the cause is a device, not CPUs"}
        return f"{blamed.get(cause, 'the cause is not CPUs')} ({its_words})"
    pod, kubelet = next((one.pod for one in reversed(rejected) if one.pod), None), state.admission
    if not (pod and isinstance(kubelet, Kubelet)):
        return its_words
    try:
        kubelet.admit(needs_of(pod))
    except AllocationError as error:
        return describe_refusal(error, kubelet, exclusive_cpus(pod)) if error.reason == last.reason else its_words
    except UnpredictableError:
        return its_words
    if last.reason == "TopologyAffinityError":
        return "its CPUs alone would fit now, so unless room has been made since, the cause is memory or a device"
    return its_words
