"""A restore that cannot be whole names the cause, and changes nothing."""

import gzip
import hashlib
import io
import json
from contextlib import suppress
from typing import Any

import pytest

from dashboard.operations.backup_file import BackupReader, BadBackupError
from tests.operations.stores import Store, is_refusal


@pytest.fixture(scope="module")
def backup(tmp_path_factory):
    store = Store(tmp_path_factory.mktemp("origin"))
    assert store.run("token", "create", "kept", "--role", "viewer").returncode == 0
    assert store.run("backup", store.folder / "backup").returncode == 0
    return (store.folder / "backup").read_bytes()


def edited(backup, old, new):
    """With a checksum that is right."""
    lines = gzip.decompress(backup).splitlines(keepends=True)
    body = b"".join(lines[:-1])
    assert old in body
    body = body.replace(old, new, 1)
    end = {"type": "end", "sha256": hashlib.sha256(body).hexdigest()}
    return gzip.compress(body + json.dumps(end, separators=(",", ":")).encode() + b"\n")


def read_through(data):
    reader = BackupReader(io.BufferedReader(io.BytesIO(data)))
    return [(table, list(reader.rows(Any))) for table in reader.tables()]


def test_no_part_of_a_backup_passes_for_the_whole(backup):
    plain = gzip.decompress(backup)
    line_ends = [place + 1 for place, byte in enumerate(plain[:-1]) if byte == ord("\n")]

    for part in (*(backup[:size] for size in range(2, len(backup), 7)), backup[:-1], *(plain[:n] for n in line_ends)):
        with pytest.raises(BadBackupError, match="it is cut short"):
            read_through(part)


@pytest.mark.parametrize("unpack", [bytes, gzip.decompress])
def test_no_changed_bit_changes_what_is_read(backup, unpack):
    data = unpack(backup)
    whole = read_through(data)

    for place in range(0, len(data), len(data) // 200):
        with suppress(BadBackupError):  # Some of gzip's header means nothing.
            assert read_through(data[:place] + bytes([data[place] ^ 1]) + data[place + 1 :]) == whole


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda backup: b"", "it is empty"),
        (lambda backup: b"SQLite format 3\0" * 50, "it is not a backup of CoreAtlas"),
        (lambda backup: gzip.compress(b'{"kind": "PodList"}\n'), "it is not a backup of CoreAtlas"),
        (lambda backup: edited(backup, b'"version":1,"release"', b'"version":2,"other"'), "format 2, from a newer"),
        (lambda backup: backup + backup, "something follows its end"),
    ],
)
def test_what_is_no_backup_of_ours(backup, spoil, cause):
    with pytest.raises(BadBackupError, match=cause):
        read_through(spoil(backup))


def test_a_bad_backup_leaves_the_target_as_it_was(store, backup, tmp_path):
    store.migrate()
    before = store.contents()
    bad = {
        "it is cut short": backup[:-20],
        "history.9999_later": edited(backup, b'"migrations":[', b'"migrations":[["history","9999_later"],'),
        "a row that this store does not take": edited(backup, b'"kept"', b"null"),
    }
    if not store.url:
        bad["checksum does not match"] = gzip.decompress(backup).replace(b'"kept"', b"null")
        bad["is not as its migrations make it"] = edited(backup, b'"secret_hash"', b'"other"')

    for cause, data in bad.items():
        (tmp_path / "bad").write_bytes(data)
        assert is_refusal(store.run("restore", tmp_path / "bad"), cause)

    assert store.contents() == before
    assert list(store.file.parent.glob("*restoring*")) == []


def test_a_target_that_is_open_or_holds_anything_is_refused(store, backup, tmp_path):
    (file := tmp_path / "backup").write_bytes(backup)
    store.migrate()
    with store.connect() as other:
        other.execute("SELECT 1 FROM django_migrations").fetchall()
        assert is_refusal(store.run("restore", file), "is in use")
    store.sql("CREATE TABLE notes (line text)")
    store.sql("INSERT INTO django_session VALUES ('key', 'data', '2030-01-01 00:00:00')")
    before = store.contents()

    assert is_refusal(store.run("restore", file), "is not empty (see django_session and notes)")
    assert store.contents() == before
