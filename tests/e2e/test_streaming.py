"""A real agent, a real dashboard and the sockets between them."""

import base64
import json
import os
import signal
import subprocess
import sys

import httpx
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from cpumodel import wire
from cpumodel.cpuset import CpuSet
from dashboard import clock
from tests.support.hosts import CHECKPOINT, by_subject
from tests.support.servers import Server, run_command, wait_for


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("server"), COREATLAS_SETTLE_SECONDS="1").start()
    yield server
    server.close()
    assert "Traceback" not in server.process.output


def open_socket(server, path, role=None, **headers):
    if role:
        headers["Authorization"] = f"Bearer {server.token(role)}"
    return connect(f"ws://127.0.0.1:{server.port}/ws/v1/{path}/", additional_headers=headers, proxy=None)


def frames(socket):
    for _ in range(200):
        yield json.loads(socket.recv(30))
    pytest.fail("the frame never came")


def hello(name, **fields):
    return wire.encode(wire.Hello(**{"version": 1, "node": name, "stream": "ab", "sent_at": clock.now(), **fields}))


def close_of(socket):
    try:
        while True:
            socket.recv(30)
    except ConnectionClosed as closed:
        return closed.rcvd


def open_codes(server, name):
    return sorted(finding["code"] for finding in server.node(name)["findings"] if finding["state"] == "open")


def test_the_api_gives_what_inspect_gives(server, host):
    agent = server.start_agent(host.root, "edge-07.example.org")
    wait_for(lambda: all(c["usage"] for c in server.node("edge-07.example.org").get("containers", [{"usage": None}])))

    served = server.node("edge-07.example.org")
    inspected = json.loads(run_command("inspect", "--json", "--root", host.root, "--node", served["name"]).stdout)

    del inspected["observed_at"]
    assert {key: served[key] for key in inspected} == inspected
    assert agent.stop() == 0


def test_a_finding_opens_and_resolves_with_the_files(server, host):
    server.start_agent(host.root, "drifting")
    wait_for(lambda: server.node("drifting"))

    host.set_cpuset("telco/upf/app", "0-15")
    wait_for(lambda: open_codes(server, "drifting") == ["cpuset-drift"])
    host.set_cpuset("telco/upf/app", "1,9")
    wait_for(lambda: not server.node("drifting")["findings"])


def test_the_feed_follows_a_node_and_its_load(server, host):
    server.start_agent(host.root, "followed")
    wait_for(lambda: server.node("followed"))
    with open_socket(server, "live", "viewer") as socket:
        socket.send('{"subscribe": "node", "name": "followed"}')
        first = next(frames(socket))
        assert (first["number"], list(by_subject(first["node"]))) == (1, ["shop/web/app", "telco/upf/app"])

        host.start("db/postgres/app", "2,10")
        next(f for f in frames(socket) if "db/postgres/app" in by_subject(f.get("node", {"containers": []})))

        for ticks, frame in enumerate(frames(socket), start=1):
            host.write("proc/stat", f"cpu0 {100 + 30 * ticks} 0 100 {800 + 10 * ticks} 0\ncpu2 100 0 100 800 0\n")
            percent = base64.b64decode(frame.get("usage", {}).get("followed", {}).get("percent", ""))
            if list(percent) == [75, 255, 255]:
                break


def test_the_fleet_feed_starts_with_a_snapshot(server, host):
    with open_socket(server, "live", "viewer") as socket:
        socket.send('{"subscribe": "fleet"}')
        assert next(frames(socket))["snapshot"]

        server.start_agent(host.root, "newcomer")
        frame = next(f for f in frames(socket) if "newcomer" in [node["name"] for node in f.get("nodes", [])])

    assert not frame["snapshot"]


@pytest.mark.parametrize(
    ("sent", "reason"),
    [
        pytest.param(["text"], "binary", id="text-frame"),
        pytest.param([b"\0\xc1"], "", id="not-msgpack"),
        pytest.param([wire.encode(wire.Usage(1, 1, b""))], "hello", id="no-hello"),
        pytest.param([hello("../etc")], "node", id="bad-name"),
        pytest.param([hello("future", version=99)], "upgrade", id="newer-agent"),
        pytest.param([hello("twice"), hello("twice")], "one hello", id="second-hello"),
    ],
)
def test_a_malformed_message_closes_that_connection_only(server, host, sent, reason):
    with open_socket(server, "agent", "agent") as good, open_socket(server, "agent", "agent") as bad:
        good.send(hello("bystander"))
        assert isinstance(wire.decode_from_dashboard(good.recv(30)), wire.Welcome)

        for frame in sent:
            bad.send(frame)
        close = close_of(bad)
        assert close.code == wire.CLOSE_MALFORMED
        assert reason in close.reason

        good.send(wire.encode(wire.State(7, clock.now(), host.report())))
        assert wire.decode_from_dashboard(good.recv(30)) == wire.Ack([7])


def test_a_bad_subscription_is_closed_with_a_reason(server):
    with open_socket(server, "live", "viewer") as socket:
        socket.send('{"subscribe": "everything"}')
        assert "not a subscription" in close_of(socket).reason


@pytest.mark.parametrize(
    ("path", "role"),
    [("agent", None), ("agent", "viewer"), ("agent", "admin"), ("live", None), ("live", "agent"), ("other", "admin")],
)
def test_sockets_are_closed_to_other_roles(server, path, role):
    with pytest.raises(InvalidStatus, match="403"), open_socket(server, path, role):
        pass


def test_a_session_opens_the_feed_only_from_the_dashboards_own_pages(server):
    with httpx.Client(base_url=server.url, trust_env=False) as browser:
        token = browser.get("/api/v1/session/").cookies["coreatlas_csrftoken"]
        secret = server.run("login-link").removeprefix(f"{server.url}/signin#")
        browser.post("/api/v1/session/", json={"link": secret}, headers={"X-CSRFToken": token}).raise_for_status()
        cookie = f"coreatlas_session={browser.cookies['coreatlas_session']}"

    with open_socket(server, "live", Cookie=cookie, Origin=server.url) as socket:
        socket.send('{"subscribe": "fleet"}')
        assert next(frames(socket))["type"] == "fleet"
    for origin in ("http://other.example", "http://127.0.0.1:1", "null"):
        with pytest.raises(InvalidStatus, match="403"), open_socket(server, "live", Cookie=cookie, Origin=origin):
            pass


def test_a_wrong_token_ends_the_agent_with_one_line(server, host):
    result = run_command("agent", "--server", server.url, "--root", host.root, "--node", "n", COREATLAS_TOKEN="wrong")

    assert (result.returncode, len(result.stderr.splitlines())) == (2, 1)
    assert "token" in result.stderr


def test_the_agent_imports_nothing_heavy():
    script = "import sys, coreatlas.cli, coreatlas.commands.agent; print(*{m.split('.')[0] for m in sys.modules})"

    imported = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()

    assert "nodeagent" in imported
    assert not {"django", "kubernetes", "dashboard", "numpy"} & set(imported)


def test_state_survives_a_kill_and_the_agent_catches_up(serve, host):
    server = serve(COREATLAS_SETTLE_SECONDS="0")
    host.write(CHECKPOINT, "{")
    agent = server.start_agent(host.root, "survivor")
    before = wait_for(lambda: server.node("survivor"))
    agent.popen.send_signal(signal.SIGSTOP)

    server.stop(signal.SIGKILL)
    server.start()
    assert server.node("survivor")["findings"] == before["findings"] != []

    host.write_checkpoint()
    agent.popen.send_signal(signal.SIGCONT)
    wait_for(lambda: server.node("survivor")["findings"] == [])


def test_an_agent_fills_a_dashboard_that_lost_its_store(serve, host):
    server = serve()
    server.start_agent(host.root, "steady")
    wait_for(lambda: server.node("steady"))
    server.stop()

    server.shell("Node.objects.all().delete()")
    server.start()

    assert list(by_subject(wait_for(lambda: server.node("steady")))) == ["shop/web/app", "telco/upf/app"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the files")
def test_serve_shows_this_machine(serve):
    server = serve(local_agent=True)

    (node,) = wait_for(lambda: server.get("nodes/").json()["results"])

    assert set(CpuSet.parse(node["online"])) >= os.sched_getaffinity(0)
    assert not node["simulated"]


def test_simulated_nodes_say_so(serve):
    server = serve("--demo", "7", COREATLAS_SETTLE_SECONDS="0")
    server.start_simulator(9)

    wait_for(lambda: len(server.get("nodes/").json()["results"]) == 9)

    nodes = server.get("nodes/").json()["results"]
    assert all(node["simulated"] and node["name"].startswith("sim-") for node in nodes)
    assert {"cpuset-drift", "pool-exhausted"} <= {finding["code"] for node in nodes for finding in node["findings"]}


def test_one_serve_per_data_folder_and_port(server, tmp_path):
    same_folder = run_command("serve", "--port", "0", "--data-dir", server.data_dir)
    same_port = run_command("serve", "--port", server.port, "--data-dir", tmp_path)

    assert (same_folder.returncode, same_port.returncode) == (2, 2)
    assert "another `coreatlas serve`" in same_folder.stderr
    assert "--port" in same_port.stderr
