"""Reads a query's rows from SQLite as one row.

Python's sqlite3 gives up the interpreter's lock for every row and every column, and beside a busy thread it may
wait a millisecond each time. The whole result is in memory twice, so this is for queries with a limit.
"""

from collections.abc import Collection, Sequence
from functools import cache
from typing import Any, TypeVar

import msgspec
from django.core.exceptions import EmptyResultSet
from django.db import connection, models
from django.db.models.sql import Query
from django.db.models.sql.compiler import SQLCompiler
from django.db.models.sql.constants import MULTI

from dashboard.history import sql

Rows = TypeVar("Rows", bound=models.QuerySet[Any, Any])

# JSON would round a float, and would pass by the driver's conversion of times.
_CARRIED = (models.IntegerField, models.BooleanField, models.CharField, models.TextField, models.BinaryField)


def at_once(rows: Rows) -> Rows:
    """The same query set, which may be filtered, ordered and sliced further."""
    rows = rows.all()
    rows.query.__class__ = _Query  # As Django changes a query's kind. Its copies keep the class.
    return rows


def fetch_at_once(statement: str, values: Sequence[Any], width: int, blobs: Collection[int] = ()) -> list[Any]:
    """For `width` columns of integers and text, but for those whose places are in `blobs`."""
    if not _is_of_use():
        return sql.fetch(statement, values)
    names = [f"c{place}" for place in range(width)]
    plain = ", ".join(f"length({name})" if place in blobs else name for place, name in enumerate(names))
    joined = "".join(f", CAST(group_concat(c{place}, '') AS BLOB)" for place in blobs)
    gathering = f"SELECT json_group_array(json_array({plain})){joined} FROM found"
    ((listed, *columns),) = sql.fetch(f"WITH found({', '.join(names)}) AS ({statement}) {gathering}", values)
    rows: list[list[Any]] = msgspec.json.decode(listed)
    for place, column in zip(blobs, columns, strict=True):
        start = 0
        for row in rows:
            if (length := row[place]) is not None:
                row[place] = column[start : start + length] if length else b""
                start += length
    return rows


def _is_of_use() -> bool:
    return connection.vendor == "sqlite" and _joins_blobs()


@cache
def _joins_blobs() -> bool:
    """An old SQLite may stop at a zero byte."""
    return sql.fetch("SELECT CAST(group_concat(x'ff0001', '') AS BLOB)") == [(b"\xff\0\1",)]


class _Compiler(SQLCompiler):
    def execute_sql(self, result_type: Any = MULTI, *arguments: Any, **options: Any) -> Any:
        if result_type == MULTI and _is_of_use():
            try:
                statement, values = self.as_sql()
            except EmptyResultSet:
                return []
            fields = [_stored_as(column.output_field) for column, *_ in self.select]
            if not self.has_extra_select and all(isinstance(field, _CARRIED) for field in fields):
                blobs = [place for place, field in enumerate(fields) if isinstance(field, models.BinaryField)]
                return [list(map(tuple, fetch_at_once(statement, values, len(fields), blobs)))]
        return super().execute_sql(result_type, *arguments, **options)


class _Query(Query):
    def get_compiler(self, using: str | None = None, connection: Any = None, elide_empty: bool = True) -> SQLCompiler:
        usual: SQLCompiler = super().get_compiler(using, connection, elide_empty)
        if usual.connection.vendor == "sqlite":
            usual.__class__ = _Compiler
        return usual


def _stored_as(field: Any) -> Any:
    return field.target_field if field.is_relation else field
