"""The order in which PostgreSQL's rows are locked, so that no two processes deadlock. SQLite has one lock for all.

1. Nodes come first, in one statement, by id. More may be added only without waiting.
2. Then the rows that belong to them.

Whoever cannot keep this order, such as retention, takes only rows that are free.
"""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import TypeVar

from django.db import connection, transaction
from django.db.models import Model, QuerySet

from dashboard.history.turns import taking_turns

M = TypeVar("M", bound=Model)

_IDLE_LIMIT = "15s"


def locked(rows: QuerySet[M], wait: bool = True) -> QuerySet[M]:
    """Without `wait`, rows that another process holds are left out. Foreign keys to the rows are not held up."""
    return (rows.order_by("pk") if wait else rows).select_for_update(no_key=True, of=["self"], skip_locked=not wait)


def locking(wait: bool = True) -> str:
    """The same, as the end of a plain query."""
    if connection.vendor == "sqlite":
        return ""
    return " ORDER BY id FOR NO KEY UPDATE" if wait else " FOR NO KEY UPDATE SKIP LOCKED"


@contextmanager
def short_transaction() -> Iterator[None]:
    """The server ends it if this process freezes or is cut off, so that its locks do not stop the others."""
    is_outermost = not connection.in_atomic_block
    with taking_turns() if is_outermost and connection.vendor == "sqlite" else nullcontext(), transaction.atomic():
        if is_outermost and connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute(f"SET LOCAL idle_in_transaction_session_timeout = '{_IDLE_LIMIT}'")
        yield


def short_update(rows: QuerySet[M], **values: object) -> int:
    """A statement on its own would not queue for SQLite's lock. Returns how many rows it changed."""
    with short_transaction():
        return rows.update(**values)


def process_name() -> str:
    """A file lock allows one `serve` and one watcher on SQLite, so there each start succeeds the last at once."""
    return "embedded" if connection.vendor == "sqlite" else secrets.token_hex(8)
