"""How far an agent's clock is from the dashboard's, and whether that still holds."""

from cpumodel.moments import SECOND
from cpumodel.wire import Hello
from dashboard.history.models import Node
from dashboard.ingest.links import Link

_TOLERANCE_MS = 2 * SECOND  # Less than this cannot be told from the network's delay.
FUTURE_TOLERANCE_MS = 2 * _TOLERANCE_MS
_LONGEST_DELAY_MS = 10 * SECOND
_IDLE_MS = SECOND
_CATCHING_UP_MS = 60 * SECOND


def clock_offset_ms(node: Node, hello: Hello, opened_at: int | None, received_at: int) -> int:
    """What to add to the stream's times. A stream keeps its offset, so that a message sent again lands where it did."""
    # The hello was sent between the socket's opening and its reading, which a loaded dashboard leaves far apart.
    most = received_at - hello.sent_at
    least = most if opened_at is None else min(most, opened_at - hello.sent_at)
    if hello.stream == node.stream and least - _LONGEST_DELAY_MS <= node.clock_offset_ms <= most + _TOLERANCE_MS:
        return node.clock_offset_ms
    return 0 if least - _TOLERANCE_MS <= 0 <= most + _TOLERANCE_MS else least


def is_backlog(at: int, received_at: int) -> bool:
    return at < received_at - _LONGEST_DELAY_MS


def has_credible_time(link: Link, at: int, received_at: int) -> bool:
    """False when one of the two clocks has jumped, so that the offset must be measured again."""
    # A message may be old because it is backlog, or because it queued behind others; one that is neither may not.
    should_be_fresh = at > link.greeted_at + _TOLERANCE_MS and received_at - link.received_at > _IDLE_MS
    was_held_back = received_at - link.held_back_at < _CATCHING_UP_MS
    earliest = received_at - _LONGEST_DELAY_MS if should_be_fresh and not was_held_back else 0
    return earliest <= at <= received_at + FUTURE_TOLERANCE_MS
