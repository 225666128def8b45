"""How far an agent's clock is from the dashboard's."""

from cpumodel.moments import SECOND
from cpumodel.wire import Hello
from dashboard.history.models import Node

TOLERANCE_MS = 2 * SECOND  # Less than this cannot be told from the network's delay.
_DELAYED_HELLO_MS = 10 * SECOND


def clock_offset_ms(node: Node, hello: Hello, received_at: int) -> int:
    """What to add to the stream's times. A stream keeps its offset, so that a message sent again lands where it did."""
    measured = received_at - hello.sent_at
    if hello.stream == node.stream and -TOLERANCE_MS <= measured - node.clock_offset_ms <= _DELAYED_HELLO_MS:
        return node.clock_offset_ms
    return measured if abs(measured) > TOLERANCE_MS else 0
