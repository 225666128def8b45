"""A node's reports and objects, version by version.

The newest is stored whole. When it is superseded it shrinks to its difference from the next, so the present reads
as quickly as ever, and the oldest can be deleted without harm to the rest. Now and then one stays whole, to keep
the past quick too. Write only with the node locked.
"""

from collections.abc import Iterable, Iterator
from typing import Any, Generic, TypeVar

from django.db.models import QuerySet

from cpumodel.moments import LAST_MOMENT
from cpumodel.objects import ClusterObjects
from cpumodel.report import NodeReport
from dashboard.history import sql
from dashboard.history.models import ObjectsVersion, Report
from dashboard.history.packing import Blob, compressed, decoded, decompressed, difference, is_difference, restored

T = TypeVar("T")

_MOST_DIFFERENCES = 31  # In a row. It is part of the stored format: readers look no further.


class Versions(Generic[T]):
    def __init__(self, table: type[Report | ObjectsVersion], kind: type[T]) -> None:
        self._table, self._name, self._kind = table, table._meta.db_table, kind

    def value_in(self, node_id: int, at: int, body: Blob) -> T:
        return decoded(self._encoded(node_id, at, body), self._kind)

    def value_at(self, node_id: int, at: int = LAST_MOMENT) -> T | None:
        row = self.last(node_id, "at, body", at)
        return self.value_in(node_id, *row) if row else None

    def last(self, node_id: int, columns: str, at: int = LAST_MOMENT) -> sql.Row | None:
        """Of the version that was valid then."""
        query = f"SELECT {columns} FROM {self._name} WHERE node_id = %s AND at <= %s ORDER BY at DESC"
        return sql.fetch_one(query, [node_id, at])

    def since(self, node_id: int, at: int) -> Iterator[tuple[int, T]]:
        """The versions that begin then or later, in order."""
        rows = sql.fetch(
            f"SELECT at, body FROM {self._name} WHERE node_id = %s AND at >= %s ORDER BY at", [node_id, at]
        )
        return ((start, decoded(encoded, self._kind)) for start, encoded in unfolded(rows))

    def add(self, node_id: int, at: int, encoded: bytes, **columns: object) -> None:
        until, depth = None, 0
        before = self.last(node_id, "id, at, until, depth, body", at)
        if before is None:
            until = sql.fetch(f"SELECT MIN(at) FROM {self._name} WHERE node_id = %s", [node_id])[0][0]
        else:
            identity, start, until, its_depth, body = before
            if until is None and its_depth < _MOST_DIFFERENCES:
                body, depth = difference(decompressed(body), encoded), its_depth + 1
            self._end(identity, at, body if until is None else self._whole(node_id, start, body))
        row = (node_id, at, until, depth, compressed(encoded), *columns.values())
        sql.insert(self._table, f"node_id at until depth body {' '.join(columns)}", [row])

    def remove(self, rows: QuerySet[Any]) -> bool:
        """Any of them, not only the oldest. Returns whether there were some."""
        keys = list(rows.order_by("-at").values_list("pk", "node_id", "at"))
        for key, node_id, at in keys:
            row = self._table.objects.filter(pk=key)
            if before := self.last(node_id, "id, at, body", at - 1):
                self._end(before[0], row.values_list("until", flat=True).get(), self._whole(node_id, *before[1:]))
            row.delete()
        return bool(keys)

    def _end(self, identity: int, until: int | None, body: Blob) -> None:
        # Setting the id makes SQLite take the row out and put it back, which closes the hole that it would leave.
        sql.execute(f"UPDATE {self._name} SET id = id, until = %s, body = %s WHERE id = %s", [until, body, identity])

    def _whole(self, node_id: int, at: int, body: Blob) -> Blob:
        return compressed(self._encoded(node_id, at, body)) if is_difference(body) else body

    def _encoded(self, node_id: int, at: int, body: Blob) -> bytes:
        if not is_difference(body):
            return decompressed(body)
        # The row is read again with those after it, since a late version may have come between them meanwhile.
        query = f"SELECT at, body FROM {self._name} WHERE node_id = %s AND at >= %s ORDER BY at LIMIT %s"
        start, encoded = next(unfolded(sql.fetch(query, [node_id, at, _MOST_DIFFERENCES + 1])), (None, b""))
        if start != at:
            raise self._table.DoesNotExist("that version has been removed")
        return encoded


REPORTS = Versions(Report, NodeReport)
OBJECTS = Versions(ObjectsVersion, ClusterObjects)


def report_in(row: Report) -> NodeReport:
    return REPORTS.value_in(row.node_id, row.at, row.body)


def objects_in(row: ObjectsVersion) -> ClusterObjects:
    return OBJECTS.value_in(row.node_id, row.at, row.body)


def unfolded(rows: Iterable[sql.Row]) -> Iterator[tuple[int, bytes]]:
    """The times and encoded values of consecutive rows, up to the last whole one."""
    waiting: list[sql.Row] = []
    for at, body in rows:
        if is_difference(body):
            waiting.append((at, body))
            continue
        newest_first = [(at, decompressed(body))]
        while waiting:
            start, its_difference = waiting.pop()
            newest_first.append((start, restored(its_difference, newest_first[-1][1])))
        yield from reversed(newest_first)
