"""Whether an agent may speak for a node now."""

from cpumodel import wire
from cpumodel.moments import DAY, SECOND
from dashboard.history.models import Node
from dashboard.ingest.links import CLOSE_CLOCK, Close, Link

_STILL_STREAMING_MS = 15 * SECOND


def refusal_of(hello: wire.Hello, received_at: int, node: Node, present: Link | None) -> Close | None:
    if node.simulated != hello.simulated:
        return Close(wire.CLOSE_REPLACED, f"this name belongs to a {'simulated' if node.simulated else 'real'} node")
    # If the newcomer won, two machines with one name would take turns, and history would mix them.
    if present and present.stream != hello.stream and received_at - present.received_at < _STILL_STREAMING_MS:
        return Close(
            wire.CLOSE_REPLACED, "another agent streams under this name; use --node, or serve --no-local-agent"
        )
    # So large a step is more likely a dead clock than a corrected one, and history must not pay for it.
    if (node.heard_at or 0) > received_at + DAY:
        return Close(CLOSE_CLOCK, "the dashboard's clock is over a day behind this node's history")
    return None
