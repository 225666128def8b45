"""A node has stopped reporting. This rule needs a clock, so only the dashboard runs it."""

from cpumodel.document import Finding
from cpumodel.moments import SECOND, rfc3339

CODE = "node-silent"


def check(name: str, heard_at: int, listening_since: int, now: int, limit_ms: int) -> Finding | None:
    """A node cannot be blamed for the time in which the dashboard was not listening."""
    if now - max(heard_at, listening_since) <= limit_ms:
        return None
    return Finding(
        code=CODE,
        key="",
        severity="warning",
        title="The node is silent",
        subjects=[name],
        message=f"{name} has sent no report since {rfc3339(heard_at - heard_at % SECOND)}; "
        "what is shown is its last known state.",
        remedy="Check that the node is up, and that its agent runs and can reach the dashboard.",
        confirm=f"kubectl get node {name}",
    )
