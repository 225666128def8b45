import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.deploy.tools import Checkout
from tests.support.needs import REPOSITORY

SECRETS = ("POSTGRES_PASSWORD", "REDIS_PASSWORD", "COREATLAS_SECRET_KEY", "COREATLAS_AGENT_TOKEN")
ALWAYS = {"web", "worker", "beat", "agent", "postgres", "redis"}


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path)


@pytest.mark.parametrize("missing", SECRETS)
def test_no_secret_has_a_default(checkout, missing):
    result = checkout.config(**dict.fromkeys(SECRETS, "x") | {missing: ""})

    assert result.returncode != 0
    assert f"{missing} is missing a value: run deploy/make-env" in result.stderr


def test_secrets_are_random_private_and_made_once(checkout):
    written = checkout.make_env().env_file.read_text()

    assert len(set(re.findall(r"=([0-9a-f]{64})\n", written))) == len(SECRETS)
    assert checkout.env_file.stat().st_mode & 0o777 == 0o600
    assert checkout.make_env().env_file.read_text() == written


@pytest.mark.parametrize(
    ("saved", "password"),
    [
        pytest.param("POSTGRES_PASSWORD=mine", "mine", id="no-last-newline"),
        pytest.param("\ufeffPOSTGRES_PASSWORD=mine\r\n", "mine", id="windows"),
        pytest.param("  export POSTGRES_PASSWORD = 'a/b@c$d'\n", "a/b@c$$d", id="quoted"),
        pytest.param("POSTGRES_PASSWORD: mine\n", "mine", id="colon"),
        pytest.param('POSTGRES_PASSWORD=""\r\n', "[0-9a-f]{64}", id="empty"),
        pytest.param("# POSTGRES_PASSWORD=mine\n", "[0-9a-f]{64}", id="commented-out"),
    ],
)
def test_a_password_of_ones_own_is_kept(checkout, saved, password):
    checkout.env_file.write_bytes(saved.encode())

    services = checkout.make_env().services()

    given = services["postgres"]["environment"]["POSTGRES_PASSWORD"]
    assert given == password or re.fullmatch(password, given)
    assert services["web"]["environment"]["PGPASSWORD"] == given


@pytest.mark.parametrize(
    ("profile", "more"), [("", set()), ("cluster", {"watcher"}), ("demo", {"demo-fleet", "demo-watcher"})]
)
def test_profiles(checkout, profile, more):
    assert set(checkout.make_env().services(profile)) == ALWAYS | more


def test_only_the_web_port_is_open_and_the_host_is_only_read(checkout):
    services = checkout.make_env().services("*", WEB_PORT="9000")

    ports = [(name, p["host_ip"], p["published"]) for name, one in services.items() for p in one.get("ports", ())]
    assert ports == [("web", "127.0.0.1", "9000")]
    assert services["worker"]["environment"]["COREATLAS_PUBLIC_URL"] == "http://localhost:9000"
    assert {v.get("read_only") for one in services.values() for v in one.get("volumes", ()) if v["type"] == "bind"} == {
        True
    }
    assert list(services["agent"]["environment"]) == ["COREATLAS_PULSE_FILE", "COREATLAS_TOKEN"]
    assert list(services["agent"]["networks"]) == ["default"]


def test_other_settings_reach_every_process_of_the_dashboard(checkout):
    (checkout.folder / "settings.env").write_text("COREATLAS_HISTORY_DAYS=90\n")

    services = checkout.make_env().services("cluster")

    told = {name for name, one in services.items() if one["environment"].get("COREATLAS_HISTORY_DAYS") == "90"}
    assert told == {"web", "worker", "beat", "watcher"}


def test_the_build_has_its_stages_and_its_files(checkout):
    dockerfile = (REPOSITORY / "Dockerfile").read_text()
    targets = {one["build"]["target"] for one in checkout.make_env().services("*").values() if "build" in one}
    copied = {name for names in re.findall(r"^COPY (?!--)(.+) \S+$", dockerfile, re.M) for name in names.split()}

    assert targets == {"agent", "dashboard"} <= set(re.findall(r"^FROM \S+ AS (\S+)", dockerfile, re.M))
    assert copied == set(re.findall(r"^!(.+)", (REPOSITORY / ".dockerignore").read_text(), re.M))
    assert [name for name in copied if not (REPOSITORY / name).exists()] == []


def test_the_images_get_bytecode_for_the_standard_library(tmp_path):
    base = (REPOSITORY / "Dockerfile").read_text().replace("\\\n", "").split("\nFROM ")[1]
    (step,) = re.findall(r"^RUN (.*compileall.*)", base, re.M)
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"

    subprocess.run(["sh", "-c", step], env={"PATH": path, "PYTHONPYCACHEPREFIX": str(tmp_path)}, check=True)

    compiled = {f"{file.parent.name}/{file.name.partition('.')[0]}" for file in tmp_path.rglob("*.pyc")}
    assert {"asyncio/base_events", "email/message", "encodings/idna", "tomllib/_parser"} <= compiled
