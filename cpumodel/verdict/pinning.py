"""Whether one container is pinned, and why not."""

from collections.abc import Collection

from cpumodel.cpuset import CpuSet
from cpumodel.document import Container, Finding, NodeDocument
from cpumodel.fit.pinning import why_shared
from cpumodel.kinds.pods import PodObject
from cpumodel.text import cpus_phrase

_DRIFT = ("cpuset-drift", "affinity-drift")
_NO_GRANT = {
    "dra": "it holds no CPU claim, and the DRA driver runs this node",
    "cmk": "it was not started by cmk isolate in an exclusive pool",
    "koordinator": "Koordinator has bound no CPUs to it, which it does for the classes LSE and LSR",
    "nri": "the NRI plugin has given it no CPUs of its own",
}


def has_grant(container: Container) -> bool:
    """A slice of a pod's own grant counts, though the pod's containers share it."""
    return bool(container.exclusive or container.owned)


def finding_on(document: NodeDocument, container: Container, codes: Collection[str]) -> Finding | None:
    return next((f for f in document.findings if f.code in codes and container.subject in f.subjects), None)


def runs_on(document: NodeDocument, container: Container) -> CpuSet | None:
    """Where its threads may run. CMK leaves every cgroup with every CPU, so there the masks decide."""
    if all(manager.name != "cmk" for manager in document.managers) or container.affinity is None:
        return None if container.manager == "cmk" else container.enforced
    if container.manager == "cmk" and container.declared and not finding_on(document, container, _DRIFT):
        return container.declared  # Its wrapper shells have wider masks, and only wait.
    # The scheduler moves no thread to an isolated CPU while its mask has others.
    isolated = document.topology and document.topology.isolated
    return (isolated and container.affinity - isolated) or container.affinity


def judge_pinning(
    document: NodeDocument, container: Container, pod: PodObject | None
) -> tuple[bool | None, str | None]:
    """Whether it is pinned, and otherwise a clause that says why not."""
    if not container.running:
        return None, "it is not running" if container.running is False else "it is not known whether it runs"
    if has_grant(container):
        return _keeps_to_grant(document, container)
    if lost := finding_on(document, container, ["pin-missing"]):
        return False, _clause(lost.message)
    if container.exclusive is None:
        return None, _why_unknown(document, container)
    return False, _why_no_grant(document, container, pod)


def _keeps_to_grant(document: NodeDocument, container: Container) -> tuple[bool | None, str | None]:
    declared, cpus = container.declared, runs_on(document, container)
    limit = "its threads may run on" if container.manager == "cmk" else "its cgroup allows"
    if declared is None:
        return None, "its grant is unknown"
    if cpus is None:
        return None, f"it was granted {cpus_phrase(declared)}, but what {limit} is unknown"
    if cpus and cpus <= declared:
        return True, None
    difference = f"{container.name or 'it'} was granted {cpus_phrase(declared)} but {limit} {cpus or 'none'}"
    # Whether a wider cpuset is a fault is for its manager's rules to say.
    if not cpus or finding_on(document, container, _DRIFT):
        return False, difference
    return None, f"{difference}, which could not be judged"


def _why_unknown(document: NodeDocument, container: Container) -> str:
    gaps = (gap for gap in document.unchecked if gap.code in _DRIFT)
    reasons = (gap.reason for gap in gaps if not gap.subjects or container.subject in gap.subjects)
    return next(reasons, "no CPU manager accounts for it")


def _why_no_grant(document: NodeDocument, container: Container, pod: PodObject | None) -> str:
    policies = {manager.name: manager.policy for manager in document.managers}
    if policies.get("nri") == "balloons":
        return "the NRI plugin runs the balloons policy, under which containers share their balloon"
    if policies.get("kubelet") != "static" or container.manager in _NO_GRANT:
        others = (_NO_GRANT[name] for name in (container.manager, *policies) if name in _NO_GRANT)
        return next(others, f"the kubelet on {document.name} runs the CPU manager policy none")
    spec = pod.container(container.name) if pod else None
    if pod and spec and (reason := why_shared(pod, spec)):
        return _clause(reason)
    if container.qos and container.qos != "Guaranteed":
        return f"its QoS class is {container.qos}, and the kubelet pins only Guaranteed pods"
    return "the kubelet has granted it no CPUs" + ("" if spec else " (what it asks for needs the Kubernetes API)")


def _clause(sentence: str) -> str:
    return (sentence[:1].lower() + sentence[1:]).removesuffix(".")
