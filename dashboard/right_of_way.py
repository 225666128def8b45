"""Lets requests go before the writer.

Threads share the interpreter's lock evenly, so a request beside a busy writer would take three times as long.
The writer loses little by waiting: the same work is done in another order.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from dashboard.allowances import Allowance

_QUICK_SECONDS = 1.0  # A request that takes longer is waiting for something, or is too long to wait for.
_LONGEST_WAIT_SECONDS = 0.6
_MOST_OF_THE_TIME = 0.3


class RightOfWay:
    def __init__(self) -> None:
        self._quick_until: dict[object, float] = {}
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

    def _are_over(self, requests: dict[object, float]) -> bool:
        now = time.monotonic()
        return all(request not in self._quick_until or until <= now for request, until in requests.items())


right_of_way = RightOfWay()
