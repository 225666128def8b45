"""Tells a store that is down or full from a fault of one request, and keeps either from flooding the log."""

import logging
import sqlite3
import threading
import time

from django.db import Error, InterfaceError, OperationalError

# Lost connection, no resources, shutdown, disk error; a standby after a failover; a transaction that stood still.
_POSTGRESQL_STATES = ("08", "53", "57", "58", "25006", "25P03")
_SQLITE_CODES = (
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_READONLY,
)
_STALLED_SECONDS = 20
_REPEAT_SECONDS = 60


def is_outage(error: BaseException) -> bool:
    """Not every `OperationalError` is one: a value that is too long for an index raises it too."""
    if not isinstance(error, Error):
        return False
    if state := getattr(error.__cause__, "sqlstate", None):
        return bool(state.startswith(_POSTGRESQL_STATES))
    if code := getattr(error.__cause__, "sqlite_errorcode", None):
        # SQLite may end the whole transaction, and the error that comes out is then about a missing savepoint.
        earlier = error.__cause__ and error.__cause__.__context__
        return code & 0xFF in _SQLITE_CODES or (earlier is not None and is_outage(earlier))
    return isinstance(error, OperationalError | InterfaceError)


def first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__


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


class WriteHealth:
    """Whether this process can commit. The writer tells it, and commits every few seconds even when idle."""

    def __init__(self) -> None:
        self._worked_at: float | None = None
        self.has_failed = False

    @property
    def problem(self) -> str | None:
        if self.has_failed:
            return "The store cannot be written."
        if self._worked_at is not None and time.monotonic() - self._worked_at > _STALLED_SECONDS:
            return "The store does not answer."
        return None

    def worked(self) -> None:
        self._worked_at, self.has_failed = time.monotonic(), False

    def failed(self) -> None:
        self.has_failed = True


write_health = WriteHealth()
