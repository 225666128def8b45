"""Any model's rows, in a form that is the same on SQLite and PostgreSQL."""

import re
from collections.abc import Callable, Iterable, Iterator
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import islice
from typing import Any
from uuid import UUID

from django.db import connection, models
from django.db.migrations.loader import MigrationLoader
from django.db.models.functions import Cast

from dashboard.operations.schema import MigrationKey

LIVENESS_TABLES = {"history_replica", "history_watchlease"}  # They say who runs now, which no backup can.
_ROWS_AT_ONCE = 100  # A row can hold a whole report.
_ESCAPE = re.compile(r"\\(?:u0000|.)")
_TYPES: dict[Any, type] = {
    models.BooleanField: bool,
    models.IntegerField: int,
    models.BinaryField: bytes,
    models.DateTimeField: datetime,
    models.DateField: date,
    models.TimeField: time,
    models.DurationField: timedelta,
    models.DecimalField: Decimal,
    models.UUIDField: UUID,
}  # The rest is text. So are floats, since JSON has no infinity, and JSON, whose null is not SQL's.


class ModelTable:
    def __init__(self, model: Any) -> None:
        self.model = model
        self.name: str = model._meta.db_table
        self._fields = {f.column: f for f in model._meta.local_concrete_fields if not f.generated}
        self.columns = list(self._fields)

    def read(self) -> Iterator[list[Any]]:
        fields = list(self._fields.values())
        wanted = [Cast(f.attname, models.TextField()) if isinstance(f, models.JSONField) else f.attname for f in fields]
        for row in self.model._base_manager.order_by().values_list(*wanted).iterator(_ROWS_AT_ONCE):
            yield [repr(value) if type(value) is float else value for value in row]

    def shape(self, columns: list[str]) -> Any:
        """The type of a row in a backup."""
        return tuple[*(_type_of(self._fields[column]) | None for column in columns)]  # type: ignore[misc]

    def write(self, columns: list[str], rows: Iterable[tuple[Any, ...]]) -> None:
        """Not through models, whose `auto_now` and signals would change what is restored."""
        adapters = [_adapter(self._fields[column]) for column in columns]
        values = (
            [
                value if adapt is None or value is None else adapt(value)
                for adapt, value in zip(adapters, row, strict=True)
            ]
            for row in rows
        )
        quoted = connection.ops.quote_name
        target = f"{quoted(self.name)} ({', '.join(map(quoted, columns))})"
        with connection.cursor() as cursor, connection.wrap_database_errors:
            if connection.vendor == "sqlite":
                statement = f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(columns))})"
                while batch := list(islice(values, _ROWS_AT_ONCE)):  # Django would keep all that an iterator gave.
                    cursor.executemany(statement, batch)
                return
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in values:
                    copy.write_row(row)


def tables_after(migrations: Iterable[MigrationKey]) -> dict[str, ModelTable]:
    """By name, as those migrations leave them, which need not be as this release's models have them."""
    loader = MigrationLoader(None, replace_migrations=False)
    state = loader.project_state([key for key in migrations if key in loader.graph.nodes])
    found = state.apps.get_models(include_auto_created=True)
    tables = (ModelTable(model) for model in found if model._meta.managed and not model._meta.proxy)
    return {table.name: table for table in tables}


def _stored_as(field: Any) -> Any:
    return _stored_as(field.target_field) if field.is_relation else field


def _type_of(field: Any) -> type:
    return next((kind for base, kind in _TYPES.items() if isinstance(_stored_as(field), base)), str)


def _adapter(field: Any) -> Callable[[Any], Any] | None:
    kind, is_postgresql = _type_of(field), connection.vendor == "postgresql"
    if kind in (bool, int, bytes):
        return None
    if kind is not str or isinstance(field, models.FloatField):
        return lambda value: field.get_db_prep_save(value, connection)
    # SQLite holds a NUL in text, and PostgreSQL cannot.
    if is_postgresql and isinstance(field, models.JSONField):
        return lambda text: _ESCAPE.sub(lambda escape: escape[0].replace("u0000", "ufffd"), text)
    return (lambda text: text.replace("\0", "\ufffd")) if is_postgresql else None
