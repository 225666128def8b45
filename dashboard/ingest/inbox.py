"""What waits for the writer, and whose turn it is. The event loop puts, and the writer's thread takes."""

import threading
from collections.abc import Iterable

from cpumodel import wire
from dashboard.ingest.clocks import is_backlog
from dashboard.ingest.links import Arrival, Link

Taken = dict[Link, list[Arrival]]

# Roughly what each costs the writer, in samples. A turn's worth takes about a tenth of a second.
_WEIGHTS: dict[type, int] = {wire.Usage: 1, wire.Counters: 5, wire.State: 150}
_OTHER_WEIGHT = 25
_TURN_WEIGHT = 3000


class Inbox:
    """Samples and backlogs wait for a round. What someone is waiting to see wakes the writer, and goes first.

    A link's messages are always taken all together, so they stay in order.
    """

    def __init__(self) -> None:
        self.is_closed = False
        self._waiting: Taken = {}  # The link that has waited longest is first.
        self._urgent: dict[Link, None] = {}
        self._count = 0
        self._is_pressed = False
        self._lock = threading.Lock()
        self._has_work = threading.Condition(self._lock)

    def __len__(self) -> int:
        return self._count

    def put(self, arrival: Arrival) -> None:
        with self._lock:
            self._waiting.setdefault(arrival.link, []).append(arrival)
            self._count += 1
            if _is_urgent(arrival):
                self._urgent[arrival.link] = None
                self._has_work.notify()

    def press(self) -> None:
        """A socket has no more room, so the next round is now."""
        with self._lock:
            self._is_pressed = True
            self._has_work.notify()

    def close(self) -> None:
        self.is_closed = True
        self.press()

    def wait(self, seconds: float) -> bool:
        """For work that cannot wait for a round. Returns whether there was any time to rest."""
        with self._lock:
            if self._urgent or self._is_pressed or seconds <= 0:
                return False
            self._has_work.wait(seconds)
            return True

    def take(self, is_round: bool) -> Taken:
        """A turn of the urgent links and, in a round, one of the others. So neither can keep the other waiting."""
        with self._lock:
            taken = self._take_turn(self._urgent)
            if is_round or self._is_pressed:
                taken |= self._take_turn(self._waiting)
                self._is_pressed = bool(self._waiting)
            return taken

    def take_all(self) -> Taken:
        with self._lock:
            taken, self._waiting, self._urgent, self._count = self._waiting, {}, {}, 0
            return taken

    def lag_ms(self, now: int) -> int:
        """Whatever arrived before that has been taken."""
        with self._lock:
            oldest = next(iter(self._waiting.values()), None)
            return max(0, now - oldest[0].received_at) if oldest else 0

    def _take_turn(self, links: Iterable[Link]) -> Taken:
        taken, weight = {}, 0
        for link in links:
            taken[link] = self._waiting[link]
            for arrival in taken[link]:
                weight += _WEIGHTS.get(type(arrival.message), _OTHER_WEIGHT)
            if weight >= _TURN_WEIGHT:
                break
        for link in taken:
            self._count -= len(self._waiting.pop(link))
            self._urgent.pop(link, None)
        return taken


def _is_urgent(arrival: Arrival) -> bool:
    message = arrival.message
    if isinstance(message, wire.State):
        return not is_backlog(message.at + arrival.link.clock_offset_ms, arrival.received_at)
    return not isinstance(message, (wire.Usage, wire.Counters))
