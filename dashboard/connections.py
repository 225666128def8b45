"""The database connection of a thread that asks something every few seconds."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection


@contextmanager
def brief_connection() -> Iterator[None]:
    """One to a server is closed, since it may be dead by next time. SQLite's stays: opening costs more than asking."""
    try:
        yield
    finally:
        if connection.vendor != "sqlite":
            connection.close()
