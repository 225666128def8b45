"""A store as commands see it, and as its database does."""

import sqlite3
from contextlib import closing

import psycopg

from tests.support.servers import run_command

_MIGRATED = []


class Store:
    def __init__(self, folder, url=None):
        self.folder, self.url = folder, url
        self.file = folder / "data/coreatlas.sqlite3"
        self.variables = {
            "COREATLAS_DATA_DIR": str(folder / "data"),
            **({"COREATLAS_DATABASE_URL": url} if url else {}),
        }

    def run(self, *arguments, **variables):
        return run_command(*arguments, **{**self.variables, **variables})

    def migrate(self):
        """On SQLite by a copy of the first store that did, which takes no time."""
        if self.url or not _MIGRATED:
            assert self.run("migrate").returncode == 0
            _MIGRATED.extend([] if self.url else [self.file.read_bytes()])
        else:
            self.file.parent.mkdir(mode=0o700, exist_ok=True)
            self.file.write_bytes(_MIGRATED[0])

    def connect(self):
        connection = psycopg.connect(self.url, autocommit=True) if self.url else sqlite3.connect(self.file, 30, 0, None)
        return closing(connection)

    def sql(self, statement):
        with self.connect() as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def contents(self):
        """Every table's rows."""
        if self.url:
            tables = self.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
        else:
            tables = self.sql("SELECT name FROM sqlite_master WHERE type = 'table'") if self.file.exists() else []
        return {table: sorted(self.sql(f'SELECT * FROM "{table}"'), key=repr) for (table,) in tables}

    def make_newer(self, app="history"):
        self.sql(f"INSERT INTO django_migrations (app, name, applied) VALUES ('{app}', '9999_later', '2030-01-01')")


def is_refusal(result, cause):
    assert (result.returncode, result.stdout, len(result.stderr.splitlines())) == (2, "", 1), result.stderr
    assert cause in result.stderr
    return True
