"""Keeps a fault that repeats from flooding the log."""

import logging
import threading
import time

from dashboard.outages import first_line, is_outage

_REPEAT_SECONDS = 60


class SparingLog:
    """Says each kind of thing once a minute at most, since 5,000 agents meet the same fault together."""

    def __init__(self, to: logging.Logger) -> None:
        self._logger = to
        self._said: dict[object, tuple[float, int]] = {}
        self._lock = threading.Lock()
        self._owes_all_clear = False

    def warning(self, message: str, *values: object, kind: object = None) -> None:
        if (left_out := self._turn((message, kind))) is not None:
            self._logger.warning(message + left_out, *values)

    def failure(self, error: Exception, message: str, *values: object) -> None:
        """An outage gets one line. Anything else is a defect, and gets its traceback."""
        if is_outage(error):
            self.warning(f"{message}: %s", *values, first_line(error))
        elif (left_out := self._turn((message, type(error)))) is not None:
            self._logger.error(message + left_out, *values, exc_info=error)

    def all_clear(self, message: str) -> None:
        """Said only if this log has complained since the last time."""
        if self._owes_all_clear:
            self._owes_all_clear = False
            self._logger.warning(message)

    def _turn(self, key: object) -> str | None:
        now = time.monotonic()
        with self._lock:
            said_at, skipped = self._said.get(key, (now - _REPEAT_SECONDS - 1, 0))
            if now - said_at < _REPEAT_SECONDS:
                self._said[key] = (said_at, skipped + 1)
                return None
            self._said[key], self._owes_all_clear = (now, 0), True
        return f" ({skipped} more like it since the last such line)" if skipped else ""
