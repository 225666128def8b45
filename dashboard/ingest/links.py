"""What passes between an agent's socket and the writer."""

from collections.abc import Callable
from dataclasses import dataclass

from msgspec import Struct

from cpumodel import wire
from dashboard.ingest.holdings import Hold

CLOSE_FAILED = 1011
CLOSE_CLOCK = 4408

Timed = wire.Numbered | wire.Unchanged


@dataclass(frozen=True)
class Close:
    code: int
    reason: str


Reply = wire.FromDashboard | Close


@dataclass(eq=False, slots=True)
class Link:
    """One agent's connection. `reply` is called only after what it reports has been committed."""

    name: str
    reply: Callable[[Reply], object]
    may_add_node: Callable[[], bool] = lambda: True
    opened_at: int | None = None
    on_taken: Callable[[list["Arrival"]], None] = lambda arrivals: None  # Called on the event loop.
    queued_messages: int = 0
    held_back_at: int = 0  # When the socket last had to wait for room.
    hold: Hold | None = None  # The node's row as this socket left it. Any other means that it was replaced.
    spent_seconds: float = 0  # Of the writer's time.
    clock_offset_ms: int = 0
    greeted_at: int = 0
    received_at: int = 0
    counters_at: int = 0  # A reading after this is the node's newest.
    asked_for_due: int | None = None

    def is_held_up(self, since: int) -> bool:
        """Whether the dashboard has kept its messages waiting, so that their absence says nothing about the node."""
        return self.queued_messages > 0 or self.held_back_at > since

    @property
    def node_id(self) -> int:
        """Once it has been greeted."""
        assert self.hold
        return self.hold.node_id


class Arrival(Struct, frozen=True):
    """A message, or `None` for the end of the connection."""

    link: Link
    message: wire.Hello | Timed | None
    received_at: int
    size: int = 0
