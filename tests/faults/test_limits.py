"""One agent or browser that misbehaves, beside one that does not."""

import base64
import json
import os
import socket
from contextlib import ExitStack, contextmanager, suppress

import httpx
import pytest
from msgspec.structs import replace
from websockets.exceptions import ConnectionClosed, InvalidStatus

from cpumodel import wire
from cpumodel.moments import HOUR, MINUTE, SECOND
from dashboard import clock
from tests.dashboard.test_intake import DRIFTED, HEALTHY
from tests.e2e.test_streaming import close_of, frames, hello, open_socket
from tests.faults.test_relay import tell, until
from tests.support.servers import Server, wait_for

NAMES_PER_TOKEN = 8


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    limits = {"COREATLAS_MAX_AGENTS_PER_TOKEN": str(NAMES_PER_TOKEN), "COREATLAS_MAX_VIEWERS_PER_USER": "3"}
    server = Server(tmp_path_factory.mktemp("server"), COREATLAS_MAX_VIEWERS="4", **limits).start()
    server.other_agents = {"Authorization": f"Bearer {server.run('token', 'create', 'others', '--role', 'agent')}"}
    yield server
    assert server.stop() == 0
    assert "Traceback" not in server.process.output


@pytest.fixture(autouse=True)
def bystanders(server):
    """They are connected throughout each test, and must still be served after it."""
    with open_socket(server, "agent", **server.other_agents) as agent, open_socket(server, "live", "admin") as browser:
        agent.send(hello("bystander"))
        until(agent, wire.Welcome)
        yield
        tell(agent, HEALTHY)
        browser.send('{"subscribe": "node", "name": "bystander"}')
        assert next(frame for frame in frames(browser) if frame["type"] == "node")["node"]


@contextmanager
def greeted(server, name):
    with open_socket(server, "agent", "agent") as agent:
        agent.send(hello(name))
        yield agent


def send_until_closed(peer, message, most):
    with suppress(ConnectionClosed):
        for _ in range(most):
            peer.send(message)
    return close_of(peer)


def test_an_hours_backlog_is_taken_whole(server):
    start = clock.now() - HOUR - MINUTE
    backlog = [wire.State(0, start + at, (HEALTHY, DRIFTED)[at // MINUTE % 2]) for at in range(0, HOUR, MINUTE)]
    backlog += [wire.Usage(0, start + at + 1, bytes(512)) for at in range(0, HOUR, 10 * SECOND)]
    backlog += [wire.Counters(0, start + at + 2, []) for at in range(0, HOUR, MINUTE)]
    with greeted(server, "backlog") as agent:
        for number, message in enumerate(sorted(backlog, key=lambda message: message.at)):
            agent.send(wire.encode(replace(message, number=number)))

        acknowledged = set()
        while len(acknowledged) < len(backlog) - 7:  # The last minute may wait for its turn.
            acknowledged.update(until(agent, wire.Ack).numbers)


@pytest.mark.parametrize(
    ("message", "most", "limit"),
    [
        pytest.param(wire.Live(b""), 30_000, "messages", id="many"),
        pytest.param({"type": "live", "percent": b"", "padding": bytes(7 * 2**20)}, 100, "bytes", id="large"),
    ],
)
def test_a_flood_is_paused_and_a_new_connection_does_not_renew_its_allowance(server, message, most, limit):
    with greeted(server, f"flood-of-{limit}") as agent:
        close = send_until_closed(agent, wire.encode(message), most)
    assert (close.code, close.reason) == (wire.CLOSE_LIMIT, f"this node is over its limit on {limit}")

    with greeted(server, f"flood-of-{limit}") as agent:
        assert send_until_closed(agent, wire.encode(message), most // 6).code == wire.CLOSE_LIMIT


def test_an_agent_that_reconnects_in_a_loop_is_told_to_pause(server):
    def answer():
        with greeted(server, "looping") as agent:
            return wire.decode_from_dashboard(agent.recv(60))

    assert next(one for one in (answer() for _ in range(500)) if not isinstance(one, wire.Welcome)) == wire.Busy(20)


@pytest.mark.parametrize(
    ("first", "size", "limit"),
    [([], 2**16, "64 KiB"), ([hello("looping-not")], 2**23, "8 MiB")],
    ids=["hello", "later"],
)
def test_a_message_that_unpacks_past_the_limit_is_refused(server, first, size, limit):
    with open_socket(server, "agent", "agent") as agent:
        for frame in (*first, wire.encode({"type": "live", "percent": b"", "padding": bytes(size)})):
            agent.send(frame)
        assert close_of(agent).reason == f"the message is larger than {limit}"


def test_endless_new_names_stop_at_their_own_token(server):
    token = {"Authorization": f"Bearer {server.run('token', 'create', 'inventive', '--role', 'agent')}"}

    def is_welcome(name, headers):
        with open_socket(server, "agent", **headers) as agent, suppress(ConnectionClosed):
            agent.send(hello(name))
            return bool(until(agent, wire.Welcome))
        return False

    assert [is_welcome(f"new-{number}", token) for number in range(10)] == [True] * NAMES_PER_TOKEN + [False] * 2
    assert is_welcome("new-0", token)
    assert is_welcome("new-9", server.other_agents)


def can_open(stack, *arguments):
    try:
        return bool(stack.enter_context(open_socket(*arguments)))
    except InvalidStatus as refusal:
        assert refusal.response.status_code == 429  # noqa: PT017
        return False


def test_sockets_are_counted_for_each_token_and_in_all(server):
    with ExitStack() as stack:
        wait_for(lambda: 'coreatlas_connections{kind="agent"} 1.0' in server_metrics(server))
        assert [can_open(stack, server, "agent", "agent") for _ in range(9)] == [True] * NAMES_PER_TOKEN + [False]
        assert [can_open(stack, server, "live", "viewer") for _ in range(4)] == [True] * 3 + [False]
        assert not can_open(stack, server, "live", "admin")
    with ExitStack() as stack:
        wait_for(lambda: can_open(stack, server, "live", "viewer") and can_open(stack, server, "agent", "agent"))


def server_metrics(server):
    headers = {"Authorization": f"Bearer {server.token('viewer')}"}
    return httpx.get(f"{server.url}/metrics", headers=headers, trust_env=False, timeout=60).text


def test_a_storm_of_subscriptions_and_a_huge_one_are_closed(server):
    with open_socket(server, "live", "viewer") as browser:
        assert send_until_closed(browser, '{"subscribe": "fleet"}', 5000).code == wire.CLOSE_LIMIT
    with open_socket(server, "live", "viewer") as browser:
        browser.send(json.dumps({"subscribe": "fleet", "padding": "x" * 10_000}))
        assert "8192 characters" in close_of(browser).reason


def test_a_browser_may_not_send_as_much_as_an_agent(server):
    with open_socket(server, "live", "viewer") as browser:
        assert send_until_closed(browser, "x" * 70_000, 1).code == 1009


def test_a_message_in_endless_fragments_is_dropped(server):
    with open_socket(server, "live", "viewer") as browser:
        with suppress(ConnectionClosed):
            browser.send([*[""] * 11_000, '{"subscribe": "fleet"}'])
        with pytest.raises(ConnectionClosed):
            browser.recv(60)


def test_a_peer_that_pings_and_never_reads_is_dropped(server):
    with socket.socket() as peer:
        peer.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        peer.settimeout(60)
        peer.connect(("127.0.0.1", server.port))
        headers = {
            "Host": "localhost",
            "Connection": "Upgrade",
            "Upgrade": "websocket",
            "Sec-WebSocket-Version": "13",
            "Sec-WebSocket-Key": base64.b64encode(os.urandom(16)).decode(),
            "Authorization": f"Bearer {server.token('viewer')}",
        }
        peer.sendall("\r\n".join(["GET /ws/v1/live/ HTTP/1.1", *map(": ".join, headers.items()), "\r\n"]).encode())
        assert b" 101 " in peer.recv(4096)
        ping = bytes([0x89, 0x80 | 125, 0, 0, 0, 0]) + bytes(125)

        with pytest.raises(ConnectionError):
            peer.sendall(ping * 300_000)


@pytest.mark.parametrize("is_chunked", [False, True])
def test_a_body_past_the_limit_is_refused_before_the_credentials_matter(server, is_chunked):
    body = bytes(5 * 2**20)

    reply = httpx.post(
        f"{server.url}/api/v1/fit/", content=iter([body]) if is_chunked else body, trust_env=False, timeout=60
    )

    assert (reply.status_code, reply.json()) == (413, {"detail": "The body is larger than the limit of 4 MiB."})
