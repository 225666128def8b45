"""An agent's socket while the writer, or the agent, takes nothing: what waits must stay bounded."""

import asyncio
import logging
from types import SimpleNamespace

import pytest
from django.db import OperationalError

from cpumodel import wire
from dashboard import sparing_log, write_health
from dashboard.allowances import Allowances
from dashboard.ingest import limits
from dashboard.ingest.consumer import AgentConsumer
from dashboard.live import consumer as live
from dashboard.live.followers import FleetFollower
from dashboard.live.hub import Hub
from tests.e2e.test_streaming import hello


class StalledWriter:
    is_busy = False

    def __init__(self):
        self.queued = []
        self.inbox = SimpleNamespace(put=self.queued.append, press=lambda: None)

    def post(self, deliver, reply):
        deliver(reply)

    def take(self, place):
        self.queued[place].link.on_taken([self.queued[place]])


async def settle():
    for _ in range(3000):
        await asyncio.sleep(0)


def start_agent(writer, agent_limits, frames, send=lambda message: asyncio.sleep(0)):
    incoming = asyncio.Queue()
    for message in [{"type": "websocket.connect"}, *({"type": "websocket.receive", "bytes": f} for f in frames)]:
        incoming.put_nowait(message)
    consumer = AgentConsumer(writer, Hub(), agent_limits)
    return asyncio.create_task(consumer({"type": "websocket", "holder": None}, incoming.get, send))


def sample(padding):
    return wire.encode({"type": "usage", "number": 1, "at": 1, "percent": b"", "padding": bytes(padding)})


@pytest.mark.parametrize(("padding", "most"), [(0, 100), (300_000, 5)])
def test_a_stalled_writer_stops_the_reading_until_it_moves(padding, most):
    async def play():
        writer = StalledWriter()
        agent = start_agent(writer, limits.AgentLimits(), [hello("a"), *[sample(padding)] * 200])
        await settle()
        stalled = len(writer.queued)
        writer.take(1)
        await settle()
        assert (stalled, len(writer.queued), agent.done()) == (most, most + 1, False)

    asyncio.run(play())


@pytest.mark.parametrize(("limit", "most"), [("QUEUED_BYTES_OF_ALL", 10**6), ("QUEUED_MESSAGES_OF_ALL", 5)])
def test_all_agents_together_have_a_limit_which_shuts_none_out(monkeypatch, limit, most):
    monkeypatch.setattr(limits, limit, most)

    async def play():
        writer, shared, agents = StalledWriter(), limits.AgentLimits(), []
        for name in "abcdef":
            agents.append(start_agent(writer, shared, [hello(name), *[sample(300_000)] * 9]))
            await settle()
        assert "".join(arrival.link.name for arrival in writer.queued) == "aaaaabcdef"

    asyncio.run(play())


def test_replies_that_are_not_read_end_the_connection():
    async def play():
        writer, sent, is_reading = StalledWriter(), [], asyncio.Event()

        async def send(message):
            if message["type"] != "websocket.accept":
                await is_reading.wait()
                sent.append(message)

        agent = start_agent(writer, limits.AgentLimits(), [hello("a")], send)
        await settle()
        for number in range(5000):
            writer.queued[0].link.reply(wire.Ack([number]))
        await settle()
        is_reading.set()
        await settle()
        assert (len(sent), sent[-1]["code"], agent.done()) == (limits.UNREAD_REPLIES + 1, wire.CLOSE_LIMIT, False)

    asyncio.run(play())


def test_an_agent_that_costs_the_writer_too_much_time_is_paused():
    async def play():
        writer, sent = StalledWriter(), []
        agent = start_agent(
            writer, limits.AgentLimits(), [hello("a"), *[sample(0)] * 200], lambda m: asyncio.sleep(0, sent.append(m))
        )
        await settle()
        writer.queued[0].link.spent_seconds = 40
        writer.take(0)
        await settle()
        assert (sent[-1]["reason"], agent.done()) == ("this node is over its limit on processing time", False)
        assert wire.decode_from_dashboard(sent[-2]["bytes"]).retry_seconds == pytest.approx(120, abs=1)

    asyncio.run(play())


def test_the_writers_time_is_charged_even_if_the_agent_has_hung_up():
    async def play():
        writer, shared = StalledWriter(), limits.AgentLimits()
        agent = start_agent(writer, shared, [hello("a"), sample(0)])
        await settle()
        agent.cancel()
        await settle()
        writer.queued[1].link.spent_seconds = 40
        writer.take(1)
        assert shared.of_node["a"].spend(0)[0] > 0

    asyncio.run(play())


def test_a_browser_whose_frame_cannot_be_built_is_closed_and_not_left_waiting(monkeypatch):
    async def fail(*_):
        raise RuntimeError("can't start new thread")

    async def play():
        incoming, sent = asyncio.Queue(), []
        incoming.put_nowait({"type": "websocket.connect"})
        incoming.put_nowait({"type": "websocket.receive", "text": '{"subscribe": "fleet"}'})
        consumer = live.LiveConsumer(Hub(), Allowances(live.SnapshotAllowance))
        browser = asyncio.create_task(
            consumer({"type": "websocket", "holder": None}, incoming.get, lambda m: asyncio.sleep(0, sent.append(m)))
        )
        await settle()
        assert (sent[-1].get("code"), browser.done()) == (1011, False)

    monkeypatch.setattr(FleetFollower, "next_frame", fail)
    asyncio.run(play())


@pytest.fixture
def seconds(monkeypatch):
    now = SimpleNamespace(value=0)
    for module in (sparing_log, write_health):
        monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=lambda: now.value))
    return now


def test_a_store_that_hangs_is_not_ready(seconds):
    health = write_health.WriteHealth()
    health.worked()
    seconds.value = 20
    assert health.problem is None
    seconds.value = 21
    assert health.problem == "The store does not answer."


def test_an_outage_is_a_line_a_minute_and_only_a_defect_has_a_traceback(seconds, caplog):
    log = sparing_log.SparingLog(logging.getLogger("test"))
    for seconds.value in range(61):
        log.failure(OperationalError("the server is down\nIs it running?"), "could not store %s", "it")
    log.failure(KeyError("x"), "could not store %s", "it")

    assert [(record.getMessage(), bool(record.exc_info)) for record in caplog.records] == [
        ("could not store it: the server is down", False),
        ("could not store it: the server is down (59 more like it since the last such line)", False),
        ("could not store it", True),
    ]
