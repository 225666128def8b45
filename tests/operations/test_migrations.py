"""Migrations run once, and a store from a later release is left alone."""

import pytest

from dashboard.operations.locks import SCHEMA_LOCK_KEY
from tests.operations.stores import is_refusal
from tests.support.servers import Process, wait_for
from tests.support.services import free_port


def test_of_replicas_that_start_together_one_migrates(new_store, tmp_path):
    store = new_store("postgresql")
    with store.connect() as holder:
        holder.execute("SELECT pg_advisory_lock(%s)", [SCHEMA_LOCK_KEY])
        own_folders = [{**store.variables, "COREATLAS_DATA_DIR": str(tmp_path / name)} for name in "ab"]
        replicas = [Process(tmp_path, ["migrate"], variables) for variables in own_folders]
        wait_for(lambda: all("waiting for another process" in replica.output for replica in replicas))
        assert store.contents() == {}

    assert [replica.popen.wait(120) for replica in replicas] == [0, 0]
    assert sorted(replica.output.splitlines()[-1].split()[0] for replica in replicas) == ["Applied", "The"]
    applied = store.sql("SELECT app, name FROM django_migrations")
    assert len(applied) == len(set(applied)) > 0


def test_commands_that_start_together_on_sqlite_migrate_once(new_store, tmp_path):
    store = new_store("sqlite")
    commands = [Process(tmp_path, ["migrate"], store.variables) for _ in range(2)]

    assert [command.popen.wait(120) for command in commands] == [0, 0], [command.output for command in commands]
    assert sorted(command.output.split()[0] for command in commands) == ["Applied", "The"]


@pytest.mark.parametrize(
    ("kind", "app", "commands"),
    [
        ("sqlite", "history", [["serve", "--port", "0"], ["token", "list"], ["celery", "beat"]]),
        ("postgresql", "an_app_to_come", [["migrate"], ["celery", "worker"]]),
    ],
)
def test_a_newer_store_is_refused_untouched(new_store, kind, app, commands):
    store = new_store(kind)
    store.migrate()
    store.make_newer(app)
    store.sql("DELETE FROM django_migrations WHERE app = 'sessions'")  # Something that it would otherwise apply.
    before = store.contents()

    for name, *arguments in commands:
        if name == "celery":
            unused = f"redis://127.0.0.1:{free_port()}/0"
            result = store.run(name, "-q", "-A", "dashboard", *arguments, COREATLAS_REDIS_URL=unused)
        else:
            result = store.run(name, *arguments)
        assert is_refusal(result, "is newer than this program")
        assert f"{app}.9999_later" in result.stderr
    assert store.contents() == before


def test_an_old_sqlite_is_refused_before_a_store_is_made(new_store, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sqlite3\nsqlite3.sqlite_version_info = (3, 32, 3)\n")
    store = new_store("sqlite")

    result = store.run("migrate", PYTHONPATH=str(tmp_path))

    assert is_refusal(result, "SQLite 3.33 or newer")
    assert "3.32.3" in result.stderr
    assert not store.file.exists()
