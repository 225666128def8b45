"""Two real replicas on PostgreSQL and Redis: what a browser on one sees of an agent on the other."""

import asyncio
import base64
import json
import secrets
from itertools import count

import pytest

from cpumodel import wire
from dashboard import clock
from dashboard.live import relay
from dashboard.live.hub import Hub
from dashboard.live.news import News
from tests.dashboard.test_intake import DRIFTED, HEALTHY
from tests.e2e.test_streaming import close_of, frames, hello, open_socket
from tests.support.servers import Server, wait_for
from tests.support.services import Redis

_NUMBERS = count(1)


@pytest.fixture(scope="module")
def redis(tmp_path_factory):
    server = Redis(tmp_path_factory.mktemp("redis"))
    server.start()
    yield server
    server.stop()


@pytest.fixture(scope="module")
def replicas(tmp_path_factory, postgresql, redis):
    stores = {"COREATLAS_DATABASE_URL": postgresql.new_database(), "COREATLAS_REDIS_URL": redis.url}
    variables = {"COREATLAS_SECRET_KEY": secrets.token_hex(32), "COREATLAS_SETTLE_SECONDS": "0", **stores}
    servers = [Server(tmp_path_factory.mktemp("replica"), **variables) for _ in range(2)]
    try:
        for server in servers:
            server.start()
        servers[1].token = servers[0].token
        for role in ("agent", "viewer"):
            servers[0].token(role)
        yield servers
    finally:
        for server in servers:
            server.close()
    assert not [server.process.output for server in servers if "Traceback" in server.process.output]


def until(agent, kind):
    while not isinstance(reply := wire.decode_from_dashboard(agent.recv(60)), kind):
        pass
    return reply


def tell(agent, state):
    agent.send(wire.encode(wire.State(next(_NUMBERS), clock.now(), state)))
    until(agent, wire.Ack)


def follow(browser, name):
    browser.send(json.dumps({"subscribe": "node", "name": name}))


def until_findings(browser, codes):
    next(f for f in frames(browser) if f.get("node") and [one["code"] for one in f["node"]["findings"]] == codes)


def load_in(frame, name):
    return base64.b64decode(frame.get("usage", {}).get(name, {}).get("percent", ""))


def test_a_browser_follows_a_node_of_the_other_replica_second_by_second(replicas):
    with open_socket(replicas[0], "agent", "agent") as agent:
        agent.send(hello("watched"))
        tell(agent, HEALTHY)
        with open_socket(replicas[1], "live", "viewer") as browser:
            follow(browser, "watched")
            assert until(agent, wire.Watch).live

            agent.send(wire.encode(wire.Live(bytes([42]))))
            next(frame for frame in frames(browser) if load_in(frame, "watched") == bytes([42]))
            tell(agent, DRIFTED)
            until_findings(browser, ["cpuset-drift"])
        assert not until(agent, wire.Watch).live


def test_a_sample_that_is_not_stored_yet_shows_on_the_other_replica(replicas):
    load = bytes([37] * 16)
    with open_socket(replicas[0], "agent", "agent") as agent, open_socket(replicas[1], "live", "viewer") as browser:
        agent.send(hello("sampled"))
        tell(agent, HEALTHY)
        follow(browser, "sampled")
        agent.send(wire.encode(wire.Usage(next(_NUMBERS), clock.now(), load)))
        next(frame for frame in frames(browser) if load_in(frame, "sampled") == load)

    assert list(load) in replicas[1].get("nodes/sampled/usage/", **{"from": "-5m"}).json()["mean"]
    with open_socket(replicas[1], "live", "viewer") as newcomer:
        newcomer.send('{"subscribe": "fleet"}')
        assert load_in(next(frames(newcomer)), "sampled") == load


def test_an_agent_moves_and_its_old_socket_is_fenced_off(replicas):
    with open_socket(replicas[0], "agent", "agent") as old, open_socket(replicas[1], "agent", "agent") as new:
        for socket in (old, new):
            socket.send(hello("mover"))
            tell(socket, HEALTHY)

        old.send(wire.encode(wire.State(next(_NUMBERS), clock.now(), DRIFTED)))

        assert close_of(old).code == wire.CLOSE_REPLACED
        assert [server.node("mover")["findings"] for server in replicas] == [[], []]


def test_without_redis_a_browser_still_follows_and_afterwards_the_load_returns(replicas, redis):
    with open_socket(replicas[0], "agent", "agent") as agent, open_socket(replicas[1], "live", "viewer") as browser:
        agent.send(hello("far"))
        tell(agent, HEALTHY)
        follow(browser, "far")
        assert until(agent, wire.Watch).live
        redis.stop()
        try:
            for state, codes in ((DRIFTED, ["cpuset-drift"]), (HEALTHY, [])):
                tell(agent, state)
                until_findings(browser, codes)
            agent.send(wire.encode(wire.Live(bytes([7]))))
        finally:
            redis.start()

        next(frame for frame in frames(browser) if load_in(frame, "far") == bytes([7]))
    wait_for(lambda: all("Redis answers again" in server.process.output for server in replicas))


def test_a_relay_that_is_stopped_while_it_sends_leaves_no_task_behind(redis, settings, monkeypatch):
    backend = "channels_redis.pubsub.RedisPubSubChannelLayer"
    settings.CHANNEL_LAYERS = {"default": {"BACKEND": backend, "CONFIG": {"hosts": [redis.url], "prefix": "apart"}}}
    monkeypatch.setattr(relay, "_LOOK_SECONDS", 0)

    async def start_and_stop():
        for turns in range(100, 150):
            hub = Hub()
            one = relay.Relay("here", hub, set)
            one.start()
            for _ in range(turns):
                hub.pass_on(News(documents={"edge-07"}))
                await asyncio.sleep(0)
            await one.stop()
            if others := asyncio.all_tasks() - {asyncio.current_task()}:
                assert not (await asyncio.wait(others, timeout=30))[1]

    asyncio.run(start_and_stop())
