"""Opens the dashboard's store for a command."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from coreatlas.options import CommandError
from dashboard.operations import locks, schema
from dashboard.operations.errors import StoreError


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


def migrate() -> list[str]:
    """Returns the migrations that were applied."""
    with as_command_error():
        locks.mark_in_use()
        return schema.migrate()


def open_store(data_dir: str | None) -> Path:
    folder = configure(data_dir)
    migrate()
    return folder


@contextmanager
def locked(name: str, if_taken: str | None = None) -> Iterator[None]:
    """Wait for a lock in the data folder, or fail with the message `if_taken`."""
    with as_command_error(), locks.file_lock(name, if_taken):
        yield


@contextmanager
def as_command_error() -> Iterator[None]:
    try:
        yield
    except StoreError as error:
        raise CommandError(str(error)) from error
