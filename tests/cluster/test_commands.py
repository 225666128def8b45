"""The flags of `serve`, `watch-cluster` and `simulate`, and the simulator's API under the real watcher."""

import socket
import subprocess
import sys

import pytest

from cpumodel.simulation.fleet import build_fleet
from tests.support.kube import write_kubeconfig
from tests.support.servers import run_command, wait_for
from tests.support.services import free_port

SECRET = "s3cret-token"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        pytest.param(None, "No such file", id="missing"),
        pytest.param("", "not a kubeconfig", id="empty"),
        pytest.param(f"users:\n- user: {{token: {SECRET}\n- x", "not valid YAML", id="broken"),
        pytest.param("clusters: []", "current-context", id="no-context"),
        pytest.param("current-context: a\ncontexts: [3]", "cannot use the kubeconfig", id="wrong-type"),
        pytest.param({"server": ""}, "no http(s) server", id="no-server"),
        pytest.param({"server": "http://127.0.0.1:port"}, "malformed", id="bad-port"),
        pytest.param({"user": {"tokenFile": "absent"}}, "absent: No such file", id="no-token-file"),
        pytest.param({"user": {"token": f"{SECRET}\nmore"}}, "one line", id="two-line-token"),
        pytest.param({"server": "https://127.0.0.1:1", "certificate-authority": "absent"}, "absent", id="no-ca"),
    ],
)
@pytest.mark.parametrize("command", ["watch-cluster", "serve"])
def test_a_bad_kubeconfig_is_one_line(cli, tmp_path, monkeypatch, command, content, cause):
    monkeypatch.setattr("signal.signal", lambda *_: None)
    path = tmp_path / "kubeconfig"
    if isinstance(content, dict):
        write_kubeconfig(path, **{"server": "http://127.0.0.1:1", **content})
    elif content is not None:
        path.write_text(content)
    result = cli(command, "--kubeconfig", path)

    assert result.is_refusal(cause), result
    assert SECRET not in result.err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "no cluster"),
        (["--kubeconfig", ""], "needs a file"),
        (["--in-cluster"], "only in a pod"),
        (["--in-cluster", "--kubeconfig", "file"], "not both"),
        (["--cmk-namespace", "a/b"], "not the name of a namespace"),
    ],
)
def test_no_cluster_is_guessed(cli, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.delenv("KUBERNETES_SERVICE_HOST", raising=False)
    monkeypatch.setenv("KUBECONFIG", str(write_kubeconfig(tmp_path / "kubeconfig", "http://127.0.0.1:1")))

    assert cli("watch-cluster", *arguments).is_refusal(cause)


def test_the_client_is_imported_only_for_a_cluster():
    script = "import sys, coreatlas.commands.serve, coreatlas.commands.simulate; sys.exit('kubernetes' in sys.modules)"

    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_the_simulator_refuses_what_it_cannot_do(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("COREATLAS_TOKEN", "unused")
    simulate = ("simulate", "--server", f"http://127.0.0.1:{free_port()}", "--nodes", 1)
    real = write_kubeconfig(tmp_path / "real", "https://127.0.0.1:1")

    assert cli(*simulate, "--kubeconfig-out", real).is_refusal("needs --api-port")
    assert cli(*simulate, "--api-port", 0, "--kubeconfig-out", real).is_refusal("is not the simulator's")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert cli(*simulate, "--api-port", taken.getsockname()[1]).is_refusal("another --api-port")


def test_the_watcher_stores_what_the_simulated_nodes_say(rig):
    fleet = build_fleet(60, seed=0)
    configs = [raw for node in fleet for raw in node.scene().objects if raw["kind"] == "ConfigMap"]

    def is_in_step(node):
        stored, own = rig.objects(node.name), node.objects()
        # The watcher gives a node every profile of the cluster, and not only the one that selects it.
        others = [field for field in own.__struct_fields__ if field != "profiles"]
        return all(getattr(stored, field) == getattr(own, field) for field in others) and all(
            profile in stored.profiles for profile in own.profiles
        )

    for round_number in range(3):
        for node in fleet:
            node.advance(400)
            rig.api.catalog.update(node.name, node.scene().objects)
        if round_number == 0:
            rig.start(namespace=configs[0]["metadata"]["namespace"] if configs else None)
        rig.until(lambda: all(map(is_in_step, fleet)))


def test_watch_cluster_reads_the_simulator(serve, tmp_path):
    server, kubeconfig = serve(), tmp_path / "kubeconfig"
    arguments = ("--server", server.url, "--nodes", 4, "--api-port", 0, "--kubeconfig-out", kubeconfig)
    simulator = server.spawn("simulate", *arguments, COREATLAS_TOKEN=server.token("agent"))
    wait_for(lambda: "Serving" in simulator.output)
    watcher = server.spawn("watch-cluster", COREATLAS_KUBECONFIG=str(kubeconfig))
    name = build_fleet(4, seed=0)[0].name

    wait_for(lambda: any(container["asked"] for container in server.node(name).get("containers", [])))
    second = run_command("watch-cluster", "--kubeconfig", kubeconfig, **server.variables)
    assert (second.returncode, "another cluster watcher" in second.stderr) == (2, True)
    assert (watcher.stop(), simulator.stop()) == (0, 0)
