"""The data folder and the database."""

import os
import shutil
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.db import DatabaseError, Error, OperationalError, connection

from coreatlas.doctor.checks import Check, in_units
from cpumodel.text import counted, listed
from dashboard.operations.errors import NewerStoreError, StoreError, failing_to, store_name
from dashboard.operations.schema import pending_migrations
from dashboard.outages import first_line

_STORE_FILE = "coreatlas.sqlite3"
_PRIVATE_FILES = ("secret_key", _STORE_FILE)
_NEARLY_FULL_BYTES, _LOW_BYTES = 64 * 2**20, 512 * 2**20
_READ_WHOLE_BYTES = 2**30  # SQLite's check cannot be interrupted.
_RESTORE = "Restore a backup into a new folder."
_CLOSED_TABLES = """
    SELECT relname FROM pg_class, unnest(ARRAY['SELECT', 'INSERT', 'UPDATE', 'DELETE']) AS privilege
    WHERE relkind = 'r' AND relnamespace = to_regnamespace(quote_ident(current_schema()))
    AND NOT has_table_privilege(oid, privilege) GROUP BY relname ORDER BY relname
"""


def check_folder(folder: Path) -> Check:
    nearest = _nearest(folder)
    files = [folder / name for name in _PRIVATE_FILES if os.path.exists(folder / name)]
    closed = [] if nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK) else [nearest]
    closed += [file for file in files if file.name == _STORE_FILE and not os.access(file, os.R_OK | os.W_OK)]
    if closed:
        remedy = "Give it to the dashboard's user, or set COREATLAS_DATA_DIR to a folder that is that user's."
        return Check("data-folder", "error", f"This user cannot write to {closed[0]}.", remedy)
    # Not the group: Kubernetes opens a volume to the pod's own.
    if exposed := [str(f) for f in files if f.stat().st_mode & stat.S_IROTH and folder.stat().st_mode & stat.S_IXOTH]:
        return Check("data-folder", "warning", f"Any user can read {listed(exposed)}.", f"Run `chmod -R go= {folder}`.")
    return Check("data-folder", "ok", f"{folder} {'is writable' if nearest == folder else 'can be made'}.")


def check_database(folder: Path) -> Iterator[Check]:
    """`migrations` is among them, and `ok`, only if the tables are as this release expects."""
    is_sqlite = connection.vendor == "sqlite"
    if is_sqlite:
        file = folder / Path(connection.settings_dict["NAME"]).name
        exists = os.path.exists(file)
        yield check_space(shutil.disk_usage(_nearest(folder)).free, file.stat().st_size if exists else 0)
        if not exists:  # Connecting would make it.
            remedy = "`coreatlas serve` makes one. For an existing store, set COREATLAS_DATA_DIR or _DATABASE_URL."
            yield Check("database", "warning", f"There is no store in {folder}.", remedy)
            return
    try:
        with failing_to("open"):
            connection.ensure_connection()
            connection.introspection.table_names()
    except StoreError as error:
        remedy = "Check that the server runs, and the host, name and password in COREATLAS_DATABASE_URL."
        yield Check("database", "error", f"{error}.", _RESTORE if is_sqlite else remedy)
        return
    yield Check("database", "ok", f"{connection.display_name} answers for {store_name()}.")
    try:
        yield from [_sqlite_writing(), _sqlite_integrity(file.stat().st_size)] if is_sqlite else _postgresql()
        yield _migrations()
    except Error as error:
        yield failed_query(error)


def failed_query(error: Error) -> Check:
    remedy = "See the checks above, and the database's log."
    return Check("database", "error", f"A query failed: {first_line(error)}.", remedy)


def check_space(free: int, used: int) -> Check:
    message = f"{in_units(free)} is free, and the store takes {in_units(used)}."
    if free >= max(_LOW_BYTES, used // 10):
        return Check("database-space", "ok", message)
    remedy = "Enlarge the volume, or lower COREATLAS_HISTORY_DAYS and COREATLAS_USAGE_RAW_HOURS."
    return Check("database-space", "error" if free < _NEARLY_FULL_BYTES else "warning", message, remedy)


def _nearest(folder: Path) -> Path:
    return next(path for path in (folder, *folder.parents) if os.path.exists(path))


def _sqlite_writing() -> Check:
    try:
        with connection.cursor() as cursor:
            cursor.execute("BEGIN IMMEDIATE")
            cursor.execute("ROLLBACK")
    except Error as error:
        remedy = "Stop the program that holds its lock, or make the file and its folder writable."
        return Check("database-writing", "error", f"It takes no write: {error}.", remedy)
    return Check("database-writing", "ok", "It takes writes.")


def _sqlite_integrity(size: int) -> Check:
    if size > _READ_WHOLE_BYTES:
        message = "The store is too large to read here. `coreatlas backup /dev/null` reads every row."
        return Check("database-integrity", "unchecked", message)
    try:
        if _one("PRAGMA quick_check(1)") == "ok":
            return Check("database-integrity", "ok", "SQLite finds no damage in its file.")
    except DatabaseError as error:
        if isinstance(error, OperationalError):  # Such as a lock, which says nothing of the file.
            raise
    return Check("database-integrity", "error", f"The file {store_name()} is damaged.", _RESTORE)


def _postgresql() -> Iterator[Check]:
    if _one("SHOW transaction_read_only") == "on":
        remedy = "Point COREATLAS_DATABASE_URL at the primary, or turn default_transaction_read_only off."
        yield Check("database-writing", "error", "It is read-only.", remedy)
    elif closed := _column(_CLOSED_TABLES):
        remedy = "Make the user the owner of the database and its tables."
        yield Check("database-writing", "error", f"The user may not read and change {listed(closed)}.", remedy)
    elif not _one("SELECT has_schema_privilege(current_schema(), 'CREATE')"):
        remedy = "Make the user the owner of the database, or grant it CREATE on the schema."
        yield Check("database-writing", "error", "The user may not create tables, as migrations do.", remedy)
    else:
        yield Check("database-writing", "ok", "It takes writes.")
    if off := [name for name in ("fsync", "synchronous_commit") if _one(f"SHOW {name}") == "off"]:
        message = f"With {listed(off)} off, a crash can lose what agents were told is stored."
        yield Check("database-durability", "warning", message, f"Turn {listed(off)} on.")
    else:
        yield Check("database-durability", "ok", "A commit reaches the disk before it is acknowledged.")
    message = f"The store takes {in_units(_one('SELECT pg_database_size(current_database())'))}."
    yield Check("database-space", "unchecked", f"{message} PostgreSQL does not tell how much of its disk is free.")


def _migrations() -> Check:
    try:
        pending = pending_migrations()
    except NewerStoreError as error:
        return Check("migrations", "error", f"{error.cause}.", f"{error.remedy.capitalize()}.")
    if pending:
        message = f"The store lacks {counted(len(pending), 'migration')} of this release."
        return Check("migrations", "warning", message, "Take a backup, and run `coreatlas migrate`.")
    return Check("migrations", "ok", "The store is up to date.")


def _column(query: str) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(query)
        return [row[0] for row in cursor.fetchall()]


def _one(query: str) -> Any:
    return _column(query)[0]
