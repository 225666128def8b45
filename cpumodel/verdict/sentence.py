"""A verdict in one sentence."""

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.document import TrackedFinding
from cpumodel.kinds.pods import PodObject
from cpumodel.kinds.rejections import Rejection
from cpumodel.text import cpus_phrase, listed
from cpumodel.verdict.pinning import has_grant
from cpumodel.verdict.shapes import ContainerVerdict, PodVerdict


def sentence_for(verdict: PodVerdict, rivals: dict[str, CpuSet]) -> str:
    pod = f"{verdict.namespace}/{verdict.name}"
    if verdict.pinned is None:
        return f"Whether {pod} is pinned is unknown: {_reason(verdict)}."
    if not verdict.pinned:
        return f"{pod} is not pinned: {_reason(verdict)}."
    pinned = f"{pod} is pinned to {cpus_phrase(verdict.cpus)}" if verdict.cpus else f"{pod} is pinned"
    if rivals:
        return f"{pinned} but not alone: {_intrusion(verdict, rivals)}."
    if verdict.alone is None:
        return f"{pinned}, but whether it is alone is unknown, because some containers could not be read or named."
    return f"{pinned} and alone there{''.join(f'; {caveat}' for caveat in _caveats(verdict))}."


def why_not_running(verdict: PodVerdict, pod: PodObject | None, rejection: Rejection | None) -> str:
    start = f"{verdict.namespace}/{verdict.name} has no running container on {verdict.node}"
    held = CpuSet.union(container.owned or NO_CPUS for container in verdict.containers)
    if held:
        return f"{start}, but still holds {cpus_phrase(held)}."
    if rejection and (pod is None or pod.is_finished):
        return f"{start}: it was rejected with {rejection.reason}."
    waiting = next((spec.waiting_reason for spec in pod.containers if spec.waiting_reason), None) if pod else None
    state = waiting or (pod.phase if pod else None)
    return f"{start}: its state is {state}." if state else f"{start}."


def _reason(verdict: PodVerdict) -> str | None:
    """That of the container which the pod is about: one that has or lost a grant, or else the largest."""
    lost = {subject for f in verdict.findings if f.code == "pin-missing" for subject in f.subjects}

    def weight(container: ContainerVerdict) -> tuple[bool, float]:
        return has_grant(container) or container.subject in lost, container.asked or 0

    return max(
        (c for c in verdict.containers if c.pinned is verdict.pinned and c.running is not False), key=weight
    ).reason


def _intrusion(verdict: PodVerdict, rivals: dict[str, CpuSet]) -> str:
    overlaps = [finding for finding in verdict.findings if finding.code == "exclusive-overlap"]
    is_settling = overlaps and all(isinstance(f, TrackedFinding) and f.state == "pending" for f in overlaps)
    intrusion = f"{listed(list(rivals))} may also run on {cpus_phrase(CpuSet.union(rivals.values()))}"
    return f"{intrusion}, which is usual for a few seconds after a grant" if is_settling else intrusion


def _caveats(verdict: PodVerdict) -> list[str]:
    caveats = []
    alarms = [f for f in verdict.findings if f.severity != "info" and getattr(f, "state", "open") == "open"]
    if codes := list(dict.fromkeys(finding.code for finding in alarms)):
        caveats.append(f"see the {'finding' if len(codes) == 1 else 'findings'} {listed(codes)}")
    if siblings := list(dict.fromkeys(one.subject for one in verdict.neighbours or () if one.shares == "core")):
        caveats.append(f"it shares a core with {listed(siblings)}")
    if shared := [c.name or c.subject for c in verdict.containers if c.pinned is False]:
        caveats.append(f"its {listed(shared)} {'is' if len(shared) == 1 else 'are'} not pinned")
    if verdict.host_tasks is None:
        caveats.append("host tasks could not be checked")
    return caveats
