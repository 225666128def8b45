"""How each end of an agent's socket knows that the other is there. The real ones meet, with shortened times."""

import asyncio
from contextlib import asynccontextmanager

import pytest
import uvicorn
from uvicorn.server import ServerState
from websockets.exceptions import ConnectionClosed

from dashboard import transport
from nodeagent import keepalive
from nodeagent.stream import Dashboard


@asynccontextmanager
async def connected():
    """The dashboard takes no message. The test calls its timers."""

    async def stalled(_scope, receive, send):
        await receive()
        await send({"type": "websocket.accept"})
        await asyncio.Event().wait()

    config, state = uvicorn.Config(stalled, log_config=None, ws_ping_interval=3600), ServerState()
    loop = asyncio.get_running_loop()
    async with await loop.create_server(lambda: transport.LeanWebSocket(config, state, {}), "127.0.0.1", 0) as server:
        agent = await Dashboard(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}", str).connect()
        (dashboard,) = state.connections
        yield agent, dashboard
        dashboard.transport.abort()
        agent.transport.abort()


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.005)


def test_a_socket_that_is_not_read_is_kept_and_hears_from_the_dashboard(monkeypatch):
    monkeypatch.setattr(transport, "_HEARD_SECONDS", 0)

    async def play():
        async with connected() as (agent, dashboard):
            for _ in range(3):
                await agent.send(b"backlog")
            await until(lambda: dashboard.read_paused)
            heard_at = agent._heard_at

            dashboard.send_keepalive_ping()
            dashboard.keepalive_timeout()

            await until(lambda: agent._heard_at > heard_at)
            assert (dashboard.pending_ping_payload, dashboard.transport.is_closing()) == (None, False)

    asyncio.run(play())


def test_only_an_agent_that_has_gone_quiet_is_pinged_and_then_dropped(monkeypatch):
    async def play():
        async with connected() as (agent, dashboard):
            monkeypatch.setattr(transport, "_HEARD_SECONDS", 3600)
            dashboard._heard_at = dashboard.loop.time()
            dashboard.send_keepalive_ping()
            assert dashboard.pending_ping_payload is None

            monkeypatch.setattr(transport, "_HEARD_SECONDS", 0)
            dashboard.send_keepalive_ping()
            assert dashboard.pending_ping_payload
            dashboard.keepalive_timeout()
            with pytest.raises(ConnectionClosed):
                await agent.recv()

    asyncio.run(play())


def test_an_agent_stays_while_its_ping_is_answered_and_leaves_when_it_is_not(monkeypatch):
    async def play():
        async with connected() as (agent, dashboard):
            monkeypatch.setattr(keepalive, "_PING_AFTER_SECONDS", 0)
            before_ping = agent._heard_at
            agent._check(None)
            await until(lambda: agent._heard_at > before_ping)
            dashboard.transport.pause_reading()
            monkeypatch.setattr(keepalive, "_GIVE_UP_AFTER_SECONDS", 0.01)
            agent._check(before_ping)
            assert not agent.transport.is_closing()

            await asyncio.wait_for(agent.wait_closed(), 60)

    asyncio.run(play())
