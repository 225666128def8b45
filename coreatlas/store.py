"""Opens the dashboard's store for a command."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import Error

from coreatlas.options import CommandError

ADDRESS_FILE = "address"  # Where `serve` leaves its address for `login-link`.


def configure(data_dir: str | None) -> Path:
    """Set Django up. Models can be imported only after this."""
    if data_dir:
        os.environ["COREATLAS_DATA_DIR"] = data_dir
    os.environ["DJANGO_SETTINGS_MODULE"] = "dashboard.settings"
    os.umask(0o077)  # The store holds sessions, and the folder may be one that others can enter.
    try:
        django.setup()
    except ImproperlyConfigured as error:
        raise CommandError(str(error)) from error
    return settings.DATA_DIR


def migrate() -> None:
    try:
        with locked("migrate.lock"):
            call_command("migrate", verbosity=0, skip_checks=True)
    except Error as error:
        raise CommandError(f"cannot open the store {settings.DATABASES['default']['NAME']}: {error}") from error


def open_store(data_dir: str | None) -> Path:
    folder = configure(data_dir)
    migrate()
    return folder


@contextmanager
def locked(name: str, if_taken: str | None = None) -> Iterator[None]:
    """Wait for a lock in the data folder, or fail with the message `if_taken`."""
    try:
        file = (settings.DATA_DIR / name).open("a")
    except OSError as error:
        raise CommandError(f"cannot write in the data folder {settings.DATA_DIR}: {error.strerror}") from error
    with file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | (fcntl.LOCK_NB if if_taken else 0))
        except BlockingIOError as error:
            raise CommandError(if_taken) from error
        yield
