"""The manual's lines for a restore, with what they run in a container run as plain processes."""

import re
import shlex
import subprocess

from tests.operations.stores import Store, is_refusal
from tests.support.needs import REPOSITORY

MANUAL = (REPOSITORY / "docs/install.md").read_text()


def test_a_used_store_is_set_aside_for_a_restore(tmp_path):
    store, backup = Store(tmp_path), tmp_path / "backup"
    (line,) = re.findall(r" -- (sh -c .+)", MANUAL)
    assert store.run("token", "create", "kept", "--role", "viewer").returncode == 0
    assert store.run("backup", backup).returncode == 0
    store.sql("UPDATE accounts_token SET name = 'later'")
    assert is_refusal(store.run("restore", backup), "is not empty")

    subprocess.run(shlex.split(line.replace("/data", str(store.file.parent))), check=True)

    assert store.run("restore", backup).returncode == 0
    assert store.sql("SELECT name FROM accounts_token") == [("kept",)]
    (store.file,) = store.file.parent.glob("*/coreatlas.sqlite3")
    assert store.sql("SELECT name FROM accounts_token") == [("later",)]
