"""Lets a socket hand a small message to its consumer at once. Waking a task costs more than handling a sample does."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

EXTENSION = "coreatlas.shortcut"


@dataclass(slots=True)
class Shortcut:
    """`take` is set while the consumer waits for its next message. One that it declines comes the usual way.

    It passes by all middleware, so one that would drop a message must close it.
    """

    take: Callable[[bytes], bool] | None = None
    is_closed: bool = False

    def passes(self, frame: bytes) -> bool:
        return self.take is not None and not self.is_closed and self.take(frame)


def shortcut_in(scope: dict[str, Any]) -> Shortcut:
    """Under another server, it is one that nothing uses."""
    found: Shortcut = (scope.get("extensions") or {}).get(EXTENSION) or Shortcut()
    return found
