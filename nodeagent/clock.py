"""The time that a stream stamps on its messages."""

import time


class StreamClock:
    """Starts at the wall clock and then only counts, so that a clock step cannot reorder or repeat moments."""

    def __init__(self) -> None:
        self._origin = time.time_ns() // 10**6 - _uptime_ms()
        self._last = 0

    def now(self) -> int:
        self._last = max(self._last + 1, self._origin + _uptime_ms())
        return self._last


def _uptime_ms() -> int:
    # Unlike the monotonic clock, this one goes on while the machine is suspended.
    return time.clock_gettime_ns(getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC)) // 10**6
