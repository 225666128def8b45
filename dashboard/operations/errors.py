from collections.abc import Iterator
from contextlib import contextmanager

from django.db import Error, connection

from dashboard.outages import first_line


class StoreError(Exception):
    """The store cannot be used as asked. The message names the cause."""


class NewerStoreError(StoreError):
    remedy = "run the newer release, or restore a backup from before it"

    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause}, and was left untouched: {self.remedy}")
        self.cause = cause


def store_name() -> str:
    """For people to read, so without a password."""
    database = connection.settings_dict
    host = ":".join(str(part) for part in (database["HOST"], database["PORT"]) if part)
    return f"{database['NAME']} on {host}" if host else str(database["NAME"])


@contextmanager
def failing_to(action: str) -> Iterator[None]:
    try:
        yield
    except Error as error:
        # PostgreSQL's further lines quote the rows concerned.
        raise StoreError(f"cannot {action} the store {store_name()}: {first_line(error)}") from error
