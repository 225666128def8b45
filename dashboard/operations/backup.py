"""Writes one moment of a store, while others go on writing to it."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import IO

from django.db import connection, transaction

from cpumodel import __version__
from dashboard.operations.backup_file import FORMAT_VERSION, BackupWriter, Header, Table
from dashboard.operations.errors import StoreError, failing_to, store_name
from dashboard.operations.locks import mark_in_use, schema_lock
from dashboard.operations.schema import applied_migrations
from dashboard.operations.tables import LIVENESS_TABLES, tables_after


def write_backup(file: IO[bytes]) -> int:
    """Returns the number of rows. The store is not migrated, so a new release can back it up before an upgrade."""
    nothing = f"there is no store in {store_name()} to back up"
    if connection.vendor == "sqlite" and not Path(connection.settings_dict["NAME"]).exists():
        raise StoreError(nothing)  # Connecting would make one.
    mark_in_use()
    with failing_to("back up"), schema_lock(is_shared=True), _snapshot():
        migrations = applied_migrations()
        if not migrations:
            raise StoreError(nothing)
        writer, rows = BackupWriter(file), 0
        writer.write(Header(FORMAT_VERSION, __version__, datetime.now(UTC).replace(microsecond=0), migrations))
        for table in tables_after(migrations).values():
            writer.write(Table(table.name, table.columns))
            for row in () if table.name in LIVENESS_TABLES else table.read():
                writer.write(row)
                rows += 1
        writer.finish()
    return rows


@contextmanager
def _snapshot() -> Iterator[None]:
    if connection.vendor == "sqlite":
        connection.cursor().execute("BEGIN DEFERRED")  # `atomic` would take the writers' lock.
        try:
            yield
        finally:
            connection.close()
        return
    connection.settings_dict["DISABLE_SERVER_SIDE_CURSORS"] = False  # Or a whole table would be in memory.
    with transaction.atomic():
        connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        yield
