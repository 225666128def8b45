"""Small messages reach a waiting consumer without waking it, in order, and only while they may."""

import asyncio
from contextlib import asynccontextmanager

import uvicorn
from uvicorn.server import ServerState

from dashboard import transport
from dashboard.accounts.sockets import _Socket
from dashboard.shortcut import Shortcut, shortcut_in
from nodeagent.stream import Dashboard
from tests.ingest.test_keepalive import until


@asynccontextmanager
async def connected(application):
    config, state = uvicorn.Config(application, log_config=None), ServerState()
    loop = asyncio.get_running_loop()
    async with await loop.create_server(lambda: transport.LeanWebSocket(config, state, {}), "127.0.0.1", 0) as server:
        url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        async with Dashboard(url, str).connect() as agent:
            yield agent


def test_no_message_overtakes_one_that_came_the_usual_way():
    sent, heard, taken = [b"first", b"declined", b"small", bytes(9000), b"last"], [], []

    def take(frame):
        if frame != b"declined":
            heard.append(frame)
            taken.append(frame)
        return frame != b"declined"

    async def application(scope, receive, send):
        await receive()
        shortcut_in(scope).take = take
        await send({"type": "websocket.accept"})
        while (event := await receive())["type"] == "websocket.receive":
            heard.append(event["bytes"])

    async def play():
        async with connected(application) as agent:
            for frame in sent:
                await agent.send(frame)
            await until(lambda: len(heard) == len(sent))

    asyncio.run(play())

    assert (heard, taken[0]) == (sent, b"first")


def test_it_closes_with_the_credential_even_if_the_peer_reads_nothing():
    async def play():
        shortcut = Shortcut(take=lambda _: True)
        socket = _Socket(None, lambda _: asyncio.Event().wait(), shortcut)
        assert shortcut.passes(b"sample")

        socket.end()

        assert not shortcut.passes(b"sample")

    asyncio.run(play())
