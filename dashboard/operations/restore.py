"""Makes an empty store what a backup holds, or leaves it as it was."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from cpumodel import __version__
from cpumodel.text import excerpt, listed
from dashboard import clock
from dashboard.operations.backup_file import BackupReader, BadBackupError
from dashboard.operations.errors import StoreError, failing_to, store_name
from dashboard.operations.files import put_in_place
from dashboard.operations.locks import USE_LOCK, file_lock, schema_lock
from dashboard.operations.schema import MigrationKey, applied_migrations, unknown_among
from dashboard.operations.tables import LIVENESS_TABLES, ModelTable, tables_after
from dashboard.outages import first_line

# The rows that a store has from being migrated and started, before anyone has used it.
_INITIAL_ROWS = {
    **dict.fromkeys(("django_migrations", "django_content_type", "auth_permission", *LIVENESS_TABLES), "TRUE"),
    **dict.fromkeys(("accounts_signinlink", "alerts_evaluation", "alerts_rule_receivers"), "TRUE"),
    **dict.fromkeys(("alerts_rule", "alerts_receiver"), "source IN ('default', 'file')"),
}
_LAST_ROUND = "SELECT max(evaluated_at) FROM alerts_evaluation"
_BETWEEN_ROUNDS_MS = 10_000
_OTHER_SESSIONS = """
    SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()
    AND usename = current_user AND backend_type = 'client backend'
"""


def restore_backup(backup: BackupReader) -> None:
    """The store is then at the backup's migrations, and takes the later ones as in any upgrade."""
    if unknown := unknown_among(backup.header.migrations):
        raise BadBackupError(
            f"it is from a newer release ({excerpt(backup.header.release)}, with {listed(unknown)}, which CoreAtlas "
            f"{__version__} does not know): restore it with that one"
        )
    replacing = _replacing_unused_file if connection.vendor == "sqlite" else _replacing_tables
    with failing_to("restore into"), replacing():
        _migrate_to(backup.header.migrations)
        try:
            _load(backup, tables_after(backup.header.migrations))
        except (DataError, IntegrityError, OverflowError, ValueError) as error:
            backup.check_rest()
            raise BadBackupError(f"it holds a row that this store does not take ({first_line(error)})") from error


def _in_use() -> str:
    return f"the store {store_name()} is in use: stop every server, worker, beat and watcher that has it open"


def _require_empty() -> None:
    ours = {*tables_after(applied_migrations()), "django_migrations"}
    with connection.cursor() as cursor:

        def has_rows(table: str) -> bool:
            is_initial = _INITIAL_ROWS.get(table, "FALSE")
            cursor.execute(f"SELECT 1 FROM {connection.ops.quote_name(table)} WHERE NOT ({is_initial}) LIMIT 1")
            return cursor.fetchone() is not None

        names = connection.introspection.table_names(cursor)
        used = [name for name in names if name not in ours or has_rows(name)]
    if used:
        place = "data folder" if connection.vendor == "sqlite" else "database"
        raise StoreError(f"the store {store_name()} is not empty (see {listed(used)}): restore into a new {place}")


@contextmanager
def _replacing_tables() -> Iterator[None]:
    _require_no_other_session()  # Before the lock, which a backup might hold for long.
    with schema_lock(), transaction.atomic(), connection.cursor() as cursor:
        if names := ", ".join(map(connection.ops.quote_name, connection.introspection.table_names(cursor))):
            cursor.execute(f"LOCK TABLE {names}")  # So that no row arrives between the look and the drop.
            _require_empty()
            cursor.execute(f"DROP TABLE {names}")
        yield
        # Without statistics, the first queries would scan all of history.
        cursor.execute(f"ANALYZE {', '.join(map(connection.ops.quote_name, connection.introspection.table_names()))}")


def _require_no_other_session() -> None:
    """A worker connects only for a moment, so where one ran just now, it is waited for."""
    with connection.cursor() as cursor:

        def answer(query: str) -> int:
            cursor.execute(query)
            return int(cursor.fetchone()[0] or 0)

        has_rounds = "alerts_evaluation" in connection.introspection.table_names(cursor)
        last_round = answer(_LAST_ROUND) if has_rounds else 0
        deadline = min(last_round, clock.now()) + _BETWEEN_ROUNDS_MS
        while not (answer(_OTHER_SESSIONS) or (has_rounds and answer(_LAST_ROUND) != last_round)):
            if clock.now() > deadline:
                return
            time.sleep(0.2)
    raise StoreError(_in_use())


@contextmanager
def _replacing_unused_file() -> Iterator[None]:
    with file_lock(USE_LOCK, if_taken=_in_use()), _replacing_file():
        yield


@contextmanager
def _replacing_file() -> Iterator[None]:
    """SQLite cannot migrate inside a transaction, so the store is built beside its place."""
    name = connection.settings_dict["NAME"]
    file = Path(name).resolve()
    draft = Path(f"{file}.restoring")
    if file.exists():
        _require_empty()
        connection.close()
        if Path(f"{file}-wal").exists():  # The last connection to close removes it.
            raise StoreError(_in_use())
    _remove(draft)
    connection.settings_dict["NAME"] = draft
    try:
        connection.cursor().execute("PRAGMA journal_mode=MEMORY")  # A log would need the space twice.
        yield
        connection.cursor().execute("PRAGMA journal_mode=WAL")
        connection.close()
        _remove(file, only_its_log=True)  # One that outlived its store would be applied to this one.
        put_in_place(draft, file)
    finally:
        connection.close()
        connection.settings_dict["NAME"] = name
        _remove(draft)


def _remove(database: os.PathLike[str], only_its_log: bool = False) -> None:
    for suffix in ("-wal", "-shm") if only_its_log else ("-wal", "-shm", ""):
        Path(f"{database}{suffix}").unlink(missing_ok=True)


def _migrate_to(migrations: list[MigrationKey]) -> None:
    executor = MigrationExecutor(connection)
    # A squashed migration may reach past the backup's state, so those that it replaces are used.
    executor.loader = MigrationLoader(connection, replace_migrations=False)
    graph = executor.loader.graph
    wanted = {step for key in migrations if key in graph.nodes for step in graph.forwards_plan(key)}
    everything = executor.migration_plan(graph.leaf_nodes(), clean_start=True)
    executor.migrate([], plan=[step for step in everything if (step[0].app_label, step[0].name) in wanted])


def _load(backup: BackupReader, tables: dict[str, ModelTable]) -> None:
    missing = dict(tables)
    with connection.constraint_checks_disabled(), transaction.atomic(), connection.cursor() as cursor:
        if connection.vendor == "postgresql":  # A migration that adds a foreign key leaves it immediate.
            cursor.execute("SET CONSTRAINTS ALL DEFERRED")
        for name in tables:  # Rows that a migration made are in the backup too.
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(name)}")
        for saved in backup.tables():
            table = missing.pop(saved.name, None)
            if table is None or sorted(saved.columns) != sorted(table.columns):
                backup.check_rest()
                raise BadBackupError(f"its table {excerpt(saved.name)} is not as its migrations make it")
            table.write(saved.columns, backup.rows(table.shape(saved.columns)))
        if missing:
            raise BadBackupError(f"it lacks the table {min(missing)}")
        connection.check_constraints()
        for statement in connection.ops.sequence_reset_sql(no_style(), [table.model for table in tables.values()]):
            cursor.execute(statement)
