"""What passes between an agent's socket and the writer."""

from collections.abc import Callable
from dataclasses import dataclass

from cpumodel import wire
from dashboard.ingest.holdings import Hold

CLOSE_FAILED = 1011
CLOSE_CLOCK = 4408

Timed = wire.Numbered | wire.Unchanged


@dataclass(frozen=True)
class Close:
    code: int
    reason: str


@dataclass(eq=False)
class Link:
    """One agent's connection. `reply` is called only after what it reports has been committed."""

    name: str
    reply: Callable[[wire.FromDashboard | Close], object]
    may_add_node: Callable[[], bool] = lambda: True
    opened_at: int | None = None
    hold: Hold | None = None  # The node's row as this socket left it. Any other means that it was replaced.
    spent_seconds: float = 0  # Of the writer's time.
    clock_offset_ms: int = 0
    greeted_at: int = 0
    received_at: int = 0
    asked_for_due: int | None = None


@dataclass(frozen=True)
class Arrival:
    """A message, or `None` for the end of the connection."""

    link: Link
    message: wire.Hello | Timed | None
    received_at: int
