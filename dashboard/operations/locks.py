"""Keeps migrations, backups and restores apart: by files in the data folder, and across machines by PostgreSQL."""

import fcntl
import logging
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from django.conf import settings
from django.db import Error, connection

from dashboard.operations.errors import StoreError

logger = logging.getLogger(__name__)

USE_LOCK = "store.lock"  # Shared by each process that has the store open. A restore into SQLite takes it alone.
SCHEMA_LOCK_KEY = int.from_bytes(b"CAschema")  # Releases that run side by side must agree on it.
_POLL_SECONDS = 0.2
_until_exit = ExitStack()


@contextmanager
def file_lock(name: str, if_taken: str | None = None, is_shared: bool = False) -> Iterator[None]:
    """Wait for a lock in the data folder, or fail with the message `if_taken`."""
    try:
        file = (settings.DATA_DIR / name).open("a+")
    except OSError as error:
        raise StoreError(f"cannot write in the data folder {settings.DATA_DIR}: {error.strerror}") from error
    with file:
        try:
            fcntl.flock(file, (fcntl.LOCK_SH if is_shared else fcntl.LOCK_EX) | (fcntl.LOCK_NB if if_taken else 0))
        except BlockingIOError as error:
            raise StoreError(if_taken) from error
        yield


def mark_in_use() -> None:
    """For the rest of this process's life. It waits for a restore to end."""
    _until_exit.close()
    _until_exit.enter_context(file_lock(USE_LOCK, is_shared=True))


@contextmanager
def schema_lock(is_shared: bool = False) -> Iterator[None]:
    """Whoever changes the tables holds it alone. It ends with its holder's process, however that ends."""
    if connection.vendor == "sqlite":
        with file_lock("migrate.lock", is_shared=is_shared):
            yield
        return
    kind = "_shared" if is_shared else ""
    with connection.cursor() as cursor:
        # Limits that suit a request would cut a long migration or backup short.
        cursor.execute("SET statement_timeout = 0; SET lock_timeout = 0; SET idle_in_transaction_session_timeout = 0")
    if not _ask(f"pg_try_advisory_lock{kind}"):
        logger.info("waiting for another process that migrates, backs up or restores the store")
        # A query that waited would hold a snapshot, for which the other's migration might wait in turn.
        while not _ask(f"pg_try_advisory_lock{kind}"):
            time.sleep(_POLL_SECONDS)
    try:
        yield
    finally:
        with suppress(Error):
            _ask(f"pg_advisory_unlock{kind}")
        connection.close()  # The next one has the usual limits.


def _ask(function: str) -> bool:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {function}(%s)", [SCHEMA_LOCK_KEY])
        return bool(cursor.fetchone()[0])
