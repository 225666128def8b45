from typing import Any

from django.apps import AppConfig
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created


class HistoryConfig(AppConfig):
    name = "dashboard.history"

    def ready(self) -> None:
        connection_created.connect(_switch_jit_off)


def _switch_jit_off(connection: BaseDatabaseWrapper, **_: Any) -> None:
    """PostgreSQL takes thousands of index look-ups for a long query, and compiles it for far longer than it runs.

    As an option of the connection, a pooler would refuse it.
    """
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SET jit = off")
