"""Which migrations a store has, and bringing it up to date."""

import sqlite3
from collections.abc import Collection

from django.core.management import call_command
from django.db import connection
from django.db.migrations.exceptions import InconsistentMigrationHistory
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from cpumodel import __version__
from cpumodel.text import listed
from dashboard.operations.errors import NewerStoreError, StoreError, failing_to, store_name
from dashboard.operations.locks import schema_lock

MigrationKey = tuple[str, str]  # An app and a name.

_OLDEST_SQLITE = (3, 33)  # For `UPDATE ... FROM`. Django would accept an older one, and every sample would then fail.


def unknown_among(migrations: Collection[MigrationKey]) -> list[str]:
    on_disk = MigrationLoader(None).disk_migrations
    known = {*on_disk, *(key for migration in on_disk.values() for key in migration.replaces)}
    return [".".join(key) for key in sorted(set(migrations) - known)]


def applied_migrations() -> list[MigrationKey]:
    """Only reads. It refuses a store that is newer than this program."""
    applied = sorted(MigrationRecorder(connection).applied_migrations())
    if unknown := unknown_among(applied):
        lacking = f"CoreAtlas {__version__} does not know {listed(unknown)}"
        raise NewerStoreError(f"the store {store_name()} is newer than this program ({lacking})")
    return applied


def pending_migrations() -> list[str]:
    applied_migrations()
    executor = MigrationExecutor(connection)
    return [str(migration) for migration, _ in executor.migration_plan(executor.loader.graph.leaf_nodes())]


def migrate() -> list[str]:
    """Returns the migrations that this process applied. Of several that start together, one applies them all."""
    _check_sqlite()
    with failing_to("open"):
        if not pending_migrations():  # Without the lock, so that no start waits for a backup.
            return []
    with failing_to("migrate"), schema_lock():
        if pending := pending_migrations():
            try:
                call_command("migrate", verbosity=0, skip_checks=True)
            except InconsistentMigrationHistory as error:
                raise StoreError(f"cannot migrate the store {store_name()}: {error}") from error
        return pending


def _check_sqlite() -> None:
    if connection.vendor == "sqlite" and sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        needed, found = (".".join(map(str, version)) for version in (_OLDEST_SQLITE, sqlite3.sqlite_version_info))
        raise StoreError(
            f"the store needs SQLite {needed} or newer, but this Python has {found}: "
            "use a Python with a newer one, or set COREATLAS_DATABASE_URL"
        )
