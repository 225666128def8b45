"""Plain SQL for what runs many times a second, where building a query would cost ten times as much as running it.

Many rows go into one statement. `executemany` would give up the GIL for each, and wait for it as often.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

from django.db import connection
from django.db.models import Model

Row = tuple[Any, ...]
_VALUES_PER_STATEMENT = 10_000


def fetch(statement: str, values: Sequence[Any] = ()) -> list[Row]:
    with connection.cursor() as cursor:
        cursor.execute(statement, values)
        return list(cursor.fetchall())


def fetch_one(statement: str, values: Sequence[Any] = ()) -> Row | None:
    return next(iter(fetch(f"{statement} LIMIT 1", values)), None)


def execute(statement: str, values: Sequence[Any] = ()) -> int:
    """Returns how many rows it changed."""
    with connection.cursor() as cursor:
        cursor.execute(statement, values)
        return int(cursor.rowcount)


def marks(values: Collection[Any]) -> str:
    """A placeholder for each, in brackets."""
    return f"({','.join(['%s'] * len(values))})"


def insert(table: type[Model], columns: str, rows: Sequence[Row], on_conflict: str = "") -> None:
    """`columns` has spaces between the names."""
    names = ", ".join(f'"{name}"' for name in columns.split())
    suffix = f" ON CONFLICT {on_conflict}" if on_conflict else ""
    for places, values in _in_parts(rows):
        execute(f"INSERT INTO {table._meta.db_table} ({names}) VALUES {places}{suffix}", values)


def replacing(key: str, columns: str) -> str:
    """For `on_conflict`: a row with that key gets the new values in those columns."""
    return f"({key}) DO UPDATE SET {', '.join(f'{name} = excluded.{name}' for name in columns.split())}"


def update_each(table: type[Model], column: str, values_by_id: Mapping[int, Any]) -> None:
    if len(values_by_id) == 1:  # The join below takes longer to set up than one row takes to write.
        ((identity, value),) = values_by_id.items()
        execute(f'UPDATE {table._meta.db_table} SET "{column}" = %s WHERE id = %s', [value, identity])
        return
    for places, values in _in_parts(list(values_by_id.items())):
        source = f"(VALUES {places}) AS given WHERE id = given.column1"
        execute(f'UPDATE {table._meta.db_table} SET "{column}" = given.column2 FROM {source}', values)


def _in_parts(rows: Sequence[Row]) -> Iterator[tuple[str, list[Any]]]:
    if rows:
        most = _VALUES_PER_STATEMENT // len(rows[0])
        for first in range(0, len(rows), most):
            part = rows[first : first + most]
            yield ", ".join([marks(rows[0])] * len(part)), list(chain.from_iterable(part))
