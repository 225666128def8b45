"""Who may open each socket of a real server, and what closes it again."""

import json
import time
from contextlib import ExitStack

import httpx
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from cpumodel import wire
from dashboard import clock
from tests.support.routes import ANYONE, SOCKETS
from tests.support.servers import Server, run_command

LIVE, AGENT = "ws/v1/live/", "ws/v1/agent/"
PASSWORD = "correct horse"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("server")).start()
    yield server
    server.close()
    assert "Traceback" not in server.process.output


@pytest.fixture(scope="module")
def admin(server):
    with httpx.Client(base_url=f"{server.url}/api/v1/", headers=bearer(server.token("admin")), trust_env=False) as api:
        yield api


def bearer(secret):
    return {"Authorization": f"Bearer {secret}"}


def new_token(admin, name, role, **fields):
    return bearer(admin.post("tokens/", json={"name": name, "role": role, **fields}).json()["secret"])


def open_socket(server, path, headers):
    return connect(f"ws://127.0.0.1:{server.port}/{path}", additional_headers=headers, proxy=None, open_timeout=60)


def close_code(socket):
    with pytest.raises(ConnectionClosed) as closed:  # noqa: PT012
        for _ in range(12):  # Heartbeats, for a minute at most.
            socket.recv(60)
    return closed.value.rcvd.code


def follows_the_fleet(socket):
    socket.send('{"subscribe": "fleet"}')
    return any(json.loads(socket.recv(60))["type"] == "fleet" for _ in range(12))


def test_every_socket_with_every_caller(server, admin):
    callers = {role: new_token(admin, f"any {role}", role) for role in ANYONE - {"limited", "nobody"}}
    callers |= {"limited": new_token(admin, "limited", "viewer", namespaces=["ran"]), "nobody": {}}

    def admits(path, headers):
        try:
            with open_socket(server, path, headers):
                return True
        except InvalidStatus as refusal:
            return {403: False}[refusal.response.status_code]

    admitted = {path: {name for name, headers in callers.items() if admits(path, headers)} for path in SOCKETS}
    assert admitted == SOCKETS


def test_revoking_a_token_closes_its_sockets_and_no_others(server, admin):
    year = time.gmtime().tm_year + 2
    secret = server.run(
        "token", "create", "ci", "--role", "viewer", "--namespace", "ran,db", "--expires", f"{year}-01-05"
    )
    listed = next(line.split() for line in server.run("token", "list").splitlines() if line.startswith("ci "))
    assert listed[3:] == [f"{year}-01-05T00:00:00Z", "db,ran"]
    fleet = admin.post("tokens/", json={"name": "fleet", "role": "agent"}).json()

    with ExitStack() as stack:
        credentials = (bearer(secret), new_token(admin, "kept", "viewer"))
        revoked, kept = (stack.enter_context(open_socket(server, LIVE, one)) for one in credentials)
        agent = stack.enter_context(open_socket(server, AGENT, bearer(fleet["secret"])))
        agent.send(wire.encode(wire.Hello(version=1, node="edge-07", stream="ab", sent_at=clock.now())))
        assert (follows_the_fleet(revoked), bool(agent.recv(60))) == (True, True)
        admin.delete(f"tokens/{fleet['id']}/").raise_for_status()
        server.run("token", "revoke", "ci")

        assert (close_code(revoked), close_code(agent), follows_the_fleet(kept)) == (4401, 4401, True)
    entries = admin.get("audit/", params={"target": "ci"}).json()["results"]
    assert [(entry["action"], entry["address"]) for entry in entries] == [
        ("tokens.delete", None),
        ("tokens.create", None),
    ]
    assert entries[0]["actor"].startswith("command line")


def test_signing_out_ends_one_session_and_a_new_password_all(server, admin):
    admin.post("users/", json={"name": "on-call", "role": "viewer", "password": PASSWORD, "namespaces": ["ran"]})

    with ExitStack() as stack:
        browsers = [stack.enter_context(httpx.Client(base_url=admin.base_url, trust_env=False)) for _ in range(2)]
        sockets = []
        for browser in browsers:
            browser.headers["X-CSRFToken"] = browser.get("session/").cookies["coreatlas_csrftoken"]
            browser.post("session/", json={"username": "on-call", "password": PASSWORD}).raise_for_status()
            browser.headers["X-CSRFToken"] = browser.cookies["coreatlas_csrftoken"]
            headers = {"Origin": server.url, "Cookie": f"coreatlas_session={browser.cookies['coreatlas_session']}"}
            sockets.append(stack.enter_context(open_socket(server, LIVE, headers)))

        browsers[0].delete("session/").raise_for_status()
        assert (close_code(sockets[0]), follows_the_fleet(sockets[1])) == (4401, True)
        server.run("user", "set", "on-call", "--role", "viewer", stdin="another phrase\n")
        assert close_code(sockets[1]) == 4401
    assert [user["namespaces"] for user in admin.get("users/").json()["results"]] == [["ran"]]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(("--role", "admin", "--namespace", "ran"), "Only a viewer"), (("--role", "viewer", "--expires", "30"), "future")],
)
def test_a_bad_token_is_refused_in_one_line(server, arguments, cause):
    result = run_command("token", "create", "bad", *arguments, **server.variables)

    assert (result.returncode, result.stdout, len(result.stderr.splitlines())) == (2, "", 1)
    assert cause in result.stderr
