"""A backup of a running dashboard restores to the same answers, whichever store it came from."""

import gzip
import json
import os
import stat
import subprocess
import sys
from datetime import UTC, datetime

import httpx
import pytest
from django.db.migrations.loader import MigrationLoader

from tests.operations.stores import is_refusal
from tests.support.needs import REPOSITORY
from tests.support.servers import Server, clean_environment, command, wait_for

PASSWORD = "a long enough phrase"
AT_A_MOMENT = ("nodes/edge-07/", "assignments/", "pools/", "findings/")


def tables_in(backup):
    tables = {}
    for line in map(json.loads, gzip.decompress(backup).splitlines()[1:-1]):
        if isinstance(line, dict):
            rows = tables[line["name"]] = []
        else:
            # PostgreSQL spaces and orders JSON in its own way.
            rows.append([json.loads(v) if isinstance(v, str) and v.startswith(("{", "[")) else v for v in line])
    return {name: sorted(json.dumps(row, sort_keys=True) for row in rows) for name, rows in tables.items()}


def piped(store, *arguments, data=None):
    environment = clean_environment(**store.variables)
    result = subprocess.run(command(*arguments, "-"), input=data, capture_output=True, env=environment)
    assert result.returncode == 0, result.stderr
    return result.stdout


def manage(store, *arguments):
    program = [sys.executable, REPOSITORY / "manage.py", *arguments]
    subprocess.run(program, env=clean_environment(**store.variables), check=True, stdout=subprocess.DEVNULL)


@pytest.mark.parametrize(("origin", "target"), [("sqlite", "postgresql"), ("postgresql", "sqlite")])
def test_a_backup_taken_while_agents_stream(new_store, host, tmp_path, origin, target):
    old, new, file = new_store(origin), new_store(target), tmp_path / "store.backup"
    first, second = (Server(s.folder, COREATLAS_SETTLE_SECONDS="0", **s.variables) for s in (old, new))

    def answers(server):
        def ask(path, **query):
            reply = httpx.get(f"{server.url}/api/v1/{path}", params=query, headers=headers, trust_env=False, timeout=60)
            # On a slow machine, the silence since the backup ends the intervals that were open in it.
            # And the moment's counters are stored when their minute ends, which may be after the backup.
            still_growing = dict.fromkeys(("end", "ended_by_gap", "usage"))
            return reply.raise_for_status().json(object_hook=lambda one: one | still_growing)

        headers = {"Authorization": f"Bearer {first.token('viewer')}"}
        # A list's intervals may end after the backup, so only the node that stands still is compared.
        found = {path: ask(path, at=moment, **({} if "edge" in path else {"node": "edge-07"})) for path in AT_A_MOMENT}
        return {**found, "events": ask("events/", node="edge-07", to=moment)}

    try:
        first.start().start_agent(host.root, "edge-07")
        first.start_simulator(3)
        assert old.run("user", "set", "on-call", "--role", "operator", stdin=PASSWORD).returncode == 0
        wait_for(lambda: first.node("edge-07") and first.node("sim-edge-01"))
        host.set_cpuset("telco/upf/app", "1")
        wait_for(lambda: [finding["state"] for finding in first.node("edge-07")["findings"]] == ["open"])
        moment = datetime.now(UTC).isoformat()
        # Until the agent's next message, what is known of that moment can still grow.
        wait_for(lambda: datetime.fromisoformat(first.node("edge-07")["observed_at"]) > datetime.fromisoformat(moment))
        assert old.run("backup", file).returncode == 0
        before = answers(first)
        assert is_refusal(old.run("restore", file), "is in use")

        assert stat.S_IMODE(file.stat().st_mode) == 0o600
        # PostgreSQL can be filled from the folder in which SQLite is still served.
        piped(new, "restore", *(["--data-dir", first.data_dir] if new.url else []), data=file.read_bytes())
        first.close()
        assert tables_in(piped(new, "backup")) == tables_in(file.read_bytes())
        second.start()
        assert len(before["findings/"]["results"]) == 1
        assert answers(second) == before
        with httpx.Client(base_url=f"{second.url}/api/v1/", trust_env=False, timeout=60) as browser:
            csrf = {"X-CSRFToken": browser.get("session/").cookies["coreatlas_csrftoken"]}
            signed_in = browser.post("session/", json={"username": "on-call", "password": PASSWORD}, headers=csrf)
        assert signed_in.json()["user"]["role"] == "operator"
        first.start_agent(host.root, "edge-08", second.url)  # With its old token. Its node and report take new ids.
        wait_for(lambda: new.sql("SELECT 1 FROM history_node WHERE name = 'edge-08' AND has_overview"))
    finally:
        first.close()
        second.close()


def test_a_backup_is_of_one_moment_and_holds_up_no_writer(store):
    """The backup stalls on a full pipe in the first of two large tables, while both are emptied."""
    store.migrate()
    texts = [(number, os.urandom(2000).hex()) for number in range(500)]
    sessions = ", ".join(f"('{number}', '{text}', '2030-01-01 00:00:00')" for number, text in texts)
    reasons = ", ".join(f"('{text}', 'on-call', 0, 1)" for _, text in texts)
    store.sql(f"INSERT INTO django_session VALUES {sessions}")
    store.sql(f"INSERT INTO acceptances_acceptance (reason, accepted_by, accepted_at, expires_at) VALUES {reasons}")
    expected = tables_in(piped(store, "backup"))

    environment = clean_environment(**store.variables)
    with subprocess.Popen(command("backup", "-"), stdout=subprocess.PIPE, env=environment) as backup:
        start = backup.stdout.read(100_000)
        for table in ("django_session", "acceptances_acceptance"):
            store.sql(f"DELETE FROM {table}")
        assert store.run("token", "create", "late", "--role", "viewer").returncode == 0
        assert backup.poll() is None

        assert tables_in(start + backup.stdout.read()) == expected
    assert len(expected["django_session"]) == 500


def test_a_backup_of_an_older_store_is_restored_as_it_was_and_then_migrated(new_store, store):
    """Before their second migration, Django's content types had one more column."""
    old = new_store("sqlite")
    manage(old, "migrate", "contenttypes", "0001")
    old.sql("INSERT INTO django_content_type VALUES (700, 'Thing', 'gone', 'thi' || char(0) || 'ng')")
    untouched = old.contents()
    backup = piped(old, "backup")
    assert old.contents() == untouched
    store.migrate()
    migrations = sorted(store.sql("SELECT app, name FROM django_migrations"))

    piped(store, "restore", data=gzip.decompress(backup))

    name = "thi\ufffdng" if store.url else "thi\0ng"
    assert store.sql("SELECT * FROM django_content_type WHERE id = 700") == [(700, "gone", name)]
    assert sorted(store.sql("SELECT app, name FROM django_migrations")) == migrations


def test_every_kind_of_column_comes_back(store):
    script = """
import datetime as dt, decimal, uuid, msgspec
from django.db import connection, models
from dashboard.operations.tables import ModelTable
values = {
    models.FloatField(null=True): float("inf"), models.FloatField(): 0.1, models.UUIDField(): uuid.uuid4(),
    models.JSONField(): {"a": [1, None, "\\\\u0000"]}, models.JSONField(null=True): None,
    models.BinaryField(): b"\\0\\xff", models.BooleanField(): False,
    models.DateField(): dt.date(2026, 1, 5), models.TimeField(): dt.time(3, 12), models.BigIntegerField(): 2**63 - 1,
    models.DurationField(): dt.timedelta(1, 2, 3), models.TextField(): "\\\\N\\t\\r\\n%s \\u00e9",
    models.DecimalField(max_digits=5, decimal_places=2): decimal.Decimal("1.25"),
    models.DateTimeField(): dt.datetime(2026, 1, 5, 3, 12, 0, 123456, dt.UTC),
}
fields = {f"field{number}": field for number, field in enumerate(values)}
Odd = type("Odd", (models.Model,), {**fields, "__module__": "dashboard.history.models"})
with connection.schema_editor() as editor:
    editor.create_model(Odd)
Odd.objects.create(**dict(zip(fields, values.values())))
table = ModelTable(Odd)
saved = [msgspec.json.encode(row) for row in table.read()]
Odd.objects.all().delete()
table.write(table.columns, [msgspec.json.decode(line, type=table.shape(table.columns)) for line in saved])
assert Odd.objects.values_list(*fields).get() == tuple(values.values())
"""
    manage(store, "shell", "-c", script)

    assert store.sql("SELECT count(*) FROM history_odd") == [(1,)]


def test_every_migration_can_run_inside_the_transaction_of_a_restore():
    assert [key for key, migration in MigrationLoader(None).disk_migrations.items() if not migration.atomic] == []


def test_a_backup_that_fails_replaces_nothing_and_says_so(new_store, tmp_path):
    store, file = new_store("sqlite"), tmp_path / "store.backup"
    assert is_refusal(store.run("backup", file), "there is no store")
    assert not store.file.exists()
    store.migrate()
    assert store.run("backup", file).returncode == 0
    good = file.read_bytes()

    assert is_refusal(store.run("backup", store.file), "is not a backup")
    assert is_refusal(store.run("backup", "/dev/full"), "No space left on device")
    unread, pipe = os.pipe()
    os.close(unread)
    assert subprocess.run(command("backup", "-"), stdout=pipe, env=clean_environment(**store.variables)).returncode == 2
    os.close(pipe)
    store.make_newer()
    assert is_refusal(store.run("backup", file), "is newer than this program")

    assert [(path, path.read_bytes()) for path in tmp_path.iterdir()] == [(file, good)]
