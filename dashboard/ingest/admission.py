"""Whether an agent may speak for a node now."""

from collections.abc import Mapping

from cpumodel import wire
from cpumodel.moments import DAY, SECOND
from dashboard import clock
from dashboard.history.models import Node
from dashboard.ingest.clocks import FUTURE_TOLERANCE_MS
from dashboard.ingest.links import CLOSE_CLOCK, Close, Link
from dashboard.ingest.replicas import Replicas

_STILL_STREAMING_MS = 15 * SECOND
TOO_MANY_NAMES = Close(wire.CLOSE_LIMIT, "this token has brought too many new node names today")


def create_nodes(hellos: Mapping[Link, wire.Hello], now: int) -> None:
    """Before the batch and by name, since a row that does not exist yet has no place in the order of locks."""
    known = set(Node.objects.filter(name__in=[link.name for link in hellos]).values_list("name", flat=True))
    new = {
        link.name: Node(name=link.name, simulated=hello.simulated, awaited_since=now)
        for link, hello in reversed(list(hellos.items()))
        if link.name not in known and link.may_add_node()
    }
    Node.objects.bulk_create((new[name] for name in sorted(new)), ignore_conflicts=True)


def refusal_of(
    hello: wire.Hello, received_at: int, node: Node, present: Link | None, replicas: Replicas
) -> Close | None:
    """`present` is the socket that has the node, if that is on this replica."""
    heard_at = node.heard_at or 0
    if node.simulated != hello.simulated:
        return Close(wire.CLOSE_REPLACED, f"this name belongs to a {'simulated' if node.simulated else 'real'} node")
    # If the newcomer won, two machines with one name would take turns, and history would mix them.
    last_at = present.received_at if present else heard_at if node.replica in replicas.beating() else 0
    if node.stream != hello.stream and received_at - last_at < _STILL_STREAMING_MS:
        return Close(
            wire.CLOSE_REPLACED, "another agent streams under this name; use --node, or serve --no-local-agent"
        )
    # So large a step is more likely a dead clock than a corrected one, and history must not pay for it.
    if heard_at > received_at + DAY:
        return Close(CLOSE_CLOCK, "the dashboard's clock is over a day behind this node's history")
    # Time has not gone back, so nothing may be dropped: the agent has since been elsewhere, or only this clock is slow.
    # The clock is read afresh, since the whole batch may have waited for the store.
    is_behind = heard_at > received_at + FUTURE_TOLERANCE_MS
    if is_behind and (heard_at <= clock.now() + FUTURE_TOLERANCE_MS or replicas.is_one_ahead_of(received_at)):
        return Close(CLOSE_CLOCK, "this replica is behind what another has recorded of the node")
    return None
