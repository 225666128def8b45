"""The containers' commands, variables and files, given to the product as plain processes."""

import importlib.metadata
import json
import os
import re
import ssl
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from tests.deploy.tools import EVERYTHING, Checkout, of_kind, pods, render, running, variables, variant
from tests.support.certificates import Authority
from tests.support.needs import REPOSITORY
from tests.support.servers import clean_environment, command, run_command, wait_for
from tests.support.services import free_port, running_redis

SECRETS = {
    "database-url": "postgresql://coreatlas:password@127.0.0.1:1/coreatlas",
    "redis-url": "redis://127.0.0.1:1/0",
    "secret-key": "0123456789abcdef" * 4,
    "token": "fedcba9876543210" * 2,
    "client-secret": "client's secret",
    "heartbeat-url": "http://127.0.0.1:1/ping",
    "smtp-url": "smtp://127.0.0.1:1",
}
# Parses a command's flags and the dashboard's settings without starting anything, and prints the variables asked for.
ASKING = """
import argparse, importlib, os, sys

asked, get = set(), type(os.environ).__getitem__
type(os.environ).__getitem__ = lambda environment, name: asked.add(name) or get(environment, name)
if sys.argv[1] == "coreatlas":
    parser = argparse.ArgumentParser(allow_abbrev=False)
    importlib.import_module("coreatlas.commands." + sys.argv[2].replace("-", "_")).add_arguments(parser)
    parser.parse_args(sys.argv[3:])
import dashboard.settings
print(*asked)
"""


@pytest.fixture(scope="module")
def contents(tmp_path_factory):
    """What each key of a Secret or a ConfigMap holds."""
    authority = Authority(tmp_path_factory.mktemp("certificate"))
    files = zip(("ca.crt", "tls.crt", "tls.key"), (authority.file, *authority.issue("127.0.0.1")), strict=True)
    (alerts,) = of_kind(variant("everything"), "ConfigMap")
    return SECRETS | alerts["data"] | {name: file.read_text() for name, file in files}


def environment_of(pod, contents, folder):
    """The pod's variables, with its volumes made in `folder`."""
    (folder / "etc/coreatlas").mkdir(parents=True)
    for source in (source for volume in pod["volumes"] for source in volume.get("projected", {}).get("sources", ())):
        for item in (source.get("secret") or source.get("configMap") or {}).get("items", ()):
            (folder / "etc/coreatlas" / item["path"]).write_text(contents[item["key"]])
    given = {name: (value or "").replace("$$", "$") for name, value in variables(pod).items()}
    return {name: f"{folder}{value}" if value.startswith("/") else value for name, value in given.items()}


def unread(arguments, given):
    result = subprocess.run(
        [sys.executable, "-c", ASKING, *arguments], env=clean_environment(**given), capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr
    return {name for name in given if name.startswith("COREATLAS_")} - set(result.stdout.split())


@pytest.mark.parametrize("component", ["web", "worker", "watcher", "agent"])
def test_the_product_reads_every_flag_and_variable_of_a_pod(component, contents, tmp_path):
    pod = pods(variant("everything"))[component]
    given = {"COREATLAS_DATA_DIR": str(tmp_path), **environment_of(pod, contents, tmp_path)}

    assert unread(pod["containers"][0]["command"], given | {"COREATLAS_MISSPELT": "1"}) == {"COREATLAS_MISSPELT"}


@pytest.mark.parametrize("name", ["web", "watcher", "agent", "demo-fleet", "demo-watcher"])
def test_the_product_reads_every_flag_and_variable_of_a_service(name, tmp_path):
    service = Checkout(tmp_path).make_env().services("*")[name]
    given = service["environment"] | {"COREATLAS_DATA_DIR": str(tmp_path)}

    assert unread(service["command"], given) <= {"COREATLAS_TOKEN"}  # Read only once the command runs.


def as_in_the_agents_image(folder):
    """A command, and a PYTHONPATH with nothing but the image's packages."""
    lock = subprocess.check_output(
        [REPOSITORY / "deploy/agent-requirements", REPOSITORY / "requirements.lock"], text=True
    )
    folder.mkdir()
    for library in map(importlib.metadata.distribution, re.findall(r"^([a-z0-9-]+)==", lock, re.M)):
        for top in {file.parts[0] for file in library.files} - {"..", "__pycache__"}:
            (folder / top).symlink_to(library.locate_file(top))
    for package in ("coreatlas", "cpumodel", "nodeagent"):
        (folder / package).symlink_to(REPOSITORY / package)
    return [sys.executable, "-S", "-m"], {"PYTHONPATH": str(folder)}


def test_an_agent_with_only_its_own_libraries_reaches_the_dashboard_over_tls(contents, host, tmp_path):
    port = str(free_port())
    url = f"https://127.0.0.1:{port}"
    values = {key: EVERYTHING[key] for key in ("tls", "logs", "publicUrl")}
    found = pods(
        render({**values, "agent": {"existingSecret": "agents", "server": url}, "watcher": {"enabled": False}})
    )
    web, agent = (environment_of(found[name], contents, tmp_path / name) for name in ("web", "agent"))
    web["COREATLAS_ALLOWED_HOSTS"] = "tools.example.com"
    (tmp_path / "agent/host").symlink_to(tmp_path / "host")
    python, path = as_in_the_agents_image(tmp_path / "image")
    assert run_command(*found["web"]["initContainers"][0]["command"][1:], **web).returncode == 0
    token = run_command("token", "create", "prometheus", "--role", "viewer", **web).stdout.strip()
    serve = [
        {"8000": port, "0.0.0.0": "127.0.0.1"}.get(word, word) for word in found["web"]["containers"][0]["command"]
    ]
    trust = ssl.create_default_context(cadata=contents["ca.crt"])

    with (
        running(command(*serve[1:]), tmp_path / "web.log", web) as web_runs,
        running(
            [*python, *found["agent"]["containers"][0]["command"]],
            tmp_path / "agent.log",
            agent | path | {"COREATLAS_NODE": "edge-1"},
        ) as agent_runs,
        httpx.Client(base_url=url, verify=trust, trust_env=False, timeout=60) as client,
    ):
        wait_for(lambda: web_runs() and agent_runs() and "streaming" in (tmp_path / "agent.log").read_text())
        for probe in ("startupProbe", "livenessProbe", "readinessProbe"):
            request = found["web"]["containers"][0][probe]["httpGet"]
            headers = {header["name"]: header["value"] for header in request["httpHeaders"]}
            assert client.get(request["path"], headers=headers).status_code == 200
        client.headers["Host"] = "tools.example.com"
        client.headers["Authorization"] = f"Bearer {token}"
        containers = wait_for(lambda: client.get("/coreatlas/api/v1/nodes/edge-1/").json().get("containers"))
        assert {c["pod"]: c["declared"] for c in containers if c["exclusive"]} == {"upf": "1,9"}
        assert 'node="edge-1"' in client.get("/metrics").text

    assert all(json.loads(line) for line in (tmp_path / "agent.log").read_text().splitlines())


def test_the_webs_health_check_passes_only_while_it_runs(tmp_path):
    port = str(free_port())
    script = Checkout(tmp_path).make_env().services()["web"]["healthcheck"]["test"][-1].replace("8000", port)
    given = {
        "COREATLAS_DATA_DIR": str(tmp_path),
        "COREATLAS_PUBLIC_URL": "https://atlas.example.com/tools",
        "COREATLAS_ALLOWED_HOSTS": "atlas.example.com",
    }

    def passes():
        result = subprocess.run([sys.executable, "-c", script], env=clean_environment(**given), capture_output=True)
        return result.returncode == 0

    with running(command("serve", "--port", port, "--no-local-agent"), tmp_path / "web.log", given) as web_runs:
        wait_for(lambda: web_runs() and passes(), "the web process", 180)
    assert not passes()


def test_a_workers_health_check_passes_only_while_it_runs(tmp_path):
    worker = Checkout(tmp_path).make_env().services()["worker"]
    check = worker["healthcheck"]["test"][1].replace("$$", "$")
    probe = pods(variant("shared"))["worker"]["containers"][0]["livenessProbe"]["exec"]["command"]
    assert probe[-1] == check.replace("$(uname -n)", "`uname -n`")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

    with running_redis(tmp_path) as redis_url:
        given = {"COREATLAS_REDIS_URL": redis_url, "COREATLAS_DATA_DIR": str(tmp_path), "PATH": path}

        def passes(script):
            return (
                subprocess.run(["sh", "-c", script], env=clean_environment(**given), capture_output=True).returncode
                == 0
            )

        with running(worker["command"], tmp_path / "worker.log", given) as worker_runs:
            wait_for(lambda: worker_runs() and passes(check), "the worker", 180)
        assert not passes(check.replace("--timeout 10", "--timeout 1"))


@pytest.mark.parametrize("name", ["beat", "watcher", "agent"])
def test_a_pulse_is_healthy_for_a_minute(tmp_path, host, name):
    service = Checkout(tmp_path).make_env().services("cluster")[name]
    assert service["environment"]["COREATLAS_PULSE_FILE"].startswith(tuple(service["tmpfs"]))
    pulse, nobody = tmp_path / "pulse", f"http://127.0.0.1:{free_port()}"
    kubeconfig = {
        "clusters": [{"name": "c", "cluster": {"server": nobody}}],
        "contexts": [{"name": "c", "context": {"cluster": "c"}}],
        "current-context": "c",
    }
    (tmp_path / "kubeconfig").write_text(json.dumps(kubeconfig))
    here = {"/cluster/kubeconfig": tmp_path / "kubeconfig", "http://web:8000": nobody, "/host": host.root}
    arguments = [str(here.get(word, word)) for word in service["command"]]
    given = {"COREATLAS_PULSE_FILE": str(pulse), "COREATLAS_DATA_DIR": str(tmp_path), "COREATLAS_TOKEN": "t"}
    given |= {"COREATLAS_NODE": "edge-07", "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}

    def passes():
        script = service["healthcheck"]["test"][1].replace("$$", "$")
        return subprocess.run(["sh", "-c", script], env=clean_environment(**given), capture_output=True).returncode == 0

    assert not passes()
    with (
        running_redis(tmp_path) as redis_url,
        running(arguments, tmp_path / "log", {**given, "COREATLAS_REDIS_URL": redis_url}) as runs,
    ):
        wait_for(lambda: runs() and passes(), "its pulse", 180)
    os.utime(pulse, (0, pulse.stat().st_mtime - 61))
    assert not passes()
