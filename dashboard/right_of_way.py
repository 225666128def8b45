"""Quick requests go before the writer, and the writer before long ones.

Threads share the interpreter's lock evenly, so a request beside a busy writer would take three times as long.
The writer loses little by waiting: the same work is done in another order. But beside a request of a minute it could
not keep up with a large fleet, and everybody's data would grow old.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from dashboard.allowances import Allowance

_QUICK_SECONDS = 1.0  # A request that takes longer is waiting for something, or is too long to wait for.
_LONGEST_WAIT_SECONDS = 0.6
_MOST_OF_THE_TIME = 0.3
_STRETCH_SECONDS = 0.05
_PAUSE_PER_STRETCH = 4  # So a long request still has a fifth of the time.


class RightOfWay:
    def __init__(self) -> None:
        self._quick_until: dict[object, float] = {}
        self._behind_until = 0.0
        self._ended = threading.Condition()
        self._patience = Allowance(_LONGEST_WAIT_SECONDS, _MOST_OF_THE_TIME)

    @contextmanager
    def taken(self) -> Iterator[None]:
        request = object()
        with self._ended:
            self._quick_until[request] = time.monotonic() + _QUICK_SECONDS
        try:
            yield
        finally:
            with self._ended:
                del self._quick_until[request]
                self._ended.notify()

    def give(self) -> None:
        """For one thread. Waits for the requests that are under way, as far as its patience goes."""
        if not self._quick_until:
            return
        with self._ended:
            began, requests = time.monotonic(), dict(self._quick_until)
            seconds = min(self._patience.left, max(requests.values(), default=began) - began)
            if seconds > 0:
                self._ended.wait_for(lambda: self._are_over(requests), seconds)
                self._patience.spend(time.monotonic() - began)

    def claim(self) -> None:
        """The writer is behind. It says so again for as long as it is."""
        self._behind_until = time.monotonic() + _QUICK_SECONDS

    def pacer(self) -> Callable[..., Any]:
        """Wraps one request's statements, of which a long one makes many, and pauses between them."""
        resumed_at = time.monotonic() + _QUICK_SECONDS

        def paced(execute: Callable[..., Any], statement: str, values: Any, many: bool, context: Any) -> Any:
            nonlocal resumed_at
            now = time.monotonic()
            if now - resumed_at > _STRETCH_SECONDS:
                if now < self._behind_until and not context["connection"].in_atomic_block:
                    time.sleep(min(_QUICK_SECONDS, _PAUSE_PER_STRETCH * (now - resumed_at)))
                resumed_at = time.monotonic()
            return execute(statement, values, many, context)

        return paced

    def _are_over(self, requests: dict[object, float]) -> bool:
        now = time.monotonic()
        return all(request not in self._quick_until or until <= now for request, until in requests.items())


right_of_way = RightOfWay()
