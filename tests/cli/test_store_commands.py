"""Commands that open the store, each as a process of its own."""

import stat
from unittest.mock import Mock

import pytest

from coreatlas.commands.user import read_password
from coreatlas.options import CommandError, read_token
from tests.support.servers import run_command


def test_a_tokens_life(tmp_path):
    def token(*arguments):
        return run_command("token", *arguments, "--data-dir", tmp_path)

    created = token("create", "ci", "--role", "viewer")
    (secret,) = created.stdout.split()
    assert created.stderr == ""
    assert not any(secret.encode() in file.read_bytes() for file in tmp_path.iterdir())
    assert {stat.S_IMODE(file.stat().st_mode) for file in tmp_path.iterdir()} == {0o600}

    assert token("create", "ci", "--role", "admin").returncode == 2
    assert token("list").stdout.splitlines()[1].split()[:2] == ["ci", "viewer"]
    assert [token("revoke", "ci").returncode for _ in range(2)] == [0, 2]


def test_a_users_life(tmp_path):
    def user(*arguments, stdin=""):
        return run_command("user", *arguments, "--data-dir", tmp_path, stdin=stdin)

    assert "too short" in user("set", "on-call", "--role", "operator", stdin="abc\n").stderr
    assert user("set", "on-call", "--role", "operator", stdin="a long enough phrase\r\n").returncode == 0
    assert user("list").stdout.splitlines()[1].split() == ["on-call", "operator", "(all)"]
    assert [user("remove", "on-call").returncode for _ in range(2)] == [0, 2]


def test_a_user_is_removed_by_the_name_that_was_typed(tmp_path):
    name, store = "jose\N{COMBINING ACUTE ACCENT}", ("--data-dir", tmp_path)
    assert run_command("user", "set", name, "--role", "viewer", *store, stdin="a long enough phrase").returncode == 0

    assert run_command("user", "remove", name, *store).returncode == 0


def test_a_password_prompt_that_is_ended_is_one_line(monkeypatch):
    monkeypatch.setattr("sys.stdin", Mock(isatty=lambda: True))
    monkeypatch.setattr("getpass.getpass", Mock(side_effect=EOFError))

    with pytest.raises(CommandError, match="no password"):
        read_password()


def test_a_link_uses_the_public_address(tmp_path):
    result = run_command("login-link", "--data-dir", tmp_path, COREATLAS_PUBLIC_URL="https://atlas.example.org/")

    assert result.stdout.startswith("https://atlas.example.org/signin#")


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("COREATLAS_SETTLE_SECONDS", "soon"),
        ("COREATLAS_USAGE_RAW_HOURS", "0"),
        ("COREATLAS_DATABASE_URL", "mysql://user:hunter2@host/name"),
        ("COREATLAS_REDIS_URL", "amqp://host"),
        ("COREATLAS_REDIS_URL", "redis://:a[hunter2]@host"),
        ("COREATLAS_PUBLIC_URL", "atlas.example.org"),
        ("COREATLAS_PUBLIC_URL", "https://atlas.example.org:https"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, variable, value):
    result = run_command("login-link", "--data-dir", tmp_path, **{variable: value})

    assert (result.returncode, len(result.stderr.splitlines())) == (2, 1)
    assert variable in result.stderr
    assert "hunter2" not in result.stderr


def test_a_store_that_is_no_database_is_named_and_left_alone(tmp_path):
    (tmp_path / "coreatlas.sqlite3").write_text("precious " * 500)

    result = run_command("token", "list", "--data-dir", tmp_path)

    assert (result.returncode, "coreatlas.sqlite3" in result.stderr) == (2, True)
    assert (tmp_path / "coreatlas.sqlite3").read_text() == "precious " * 500


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_token_file_as_people_save_it(tmp_path, encoding):
    (tmp_path / "token").write_bytes(" cat_abc\r\n\r\n".encode(encoding))

    assert read_token(str(tmp_path / "token")) == "cat_abc"
