"""Tells a store that is down or full from a fault of one request."""

import sqlite3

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
