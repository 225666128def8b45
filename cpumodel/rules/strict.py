"""For a pod that is marked as latency-critical, what is otherwise a note is a warning."""

from msgspec.structs import replace

from cpumodel.document import Finding
from cpumodel.state import NodeState

ANNOTATION = "coreatlas.io/strict"


def with_strictness(state: NodeState, findings: list[Finding]) -> list[Finding]:
    if not findings:
        return findings
    pods = {
        f"{pod.namespace}/{pod.name}"
        for pod in state.pods.values()
        if pod.annotations.get(ANNOTATION, "").lower() == "true"
    }
    return [
        replace(finding, severity="warning")
        if finding.severity == "info" and any(subject.rpartition("/")[0] in pods for subject in finding.subjects)
        else finding
        for finding in findings
    ]
