import asyncio
from contextlib import suppress

import pytest

from coreatlas.open_files import raise_open_file_limit
from cpumodel import wire
from dashboard import clock
from nodeagent.stream import Dashboard
from tests.dashboard.test_intake import HEALTHY
from tests.e2e.test_streaming import hello

AGENTS = 5000


@pytest.mark.faults
def test_the_defaults_admit_5000_agents_with_one_token_from_one_address(serve):
    raise_open_file_limit()
    server = serve()
    token = server.token("agent")
    dashboard, at_once = Dashboard(server.url, lambda: token), asyncio.Semaphore(50)

    async def connect():
        while True:
            with suppress(TimeoutError):  # As an agent does, on a machine that is too slow for the handshake.
                return await dashboard.connect()

    async def join(number):
        async with at_once:
            socket = await connect()
            await socket.send(hello(f"node-{number}"))
            await socket.send(wire.encode(wire.State(1, clock.now(), HEALTHY)))
            return socket, [wire.decode_from_dashboard(await socket.recv()) for _ in range(2)]

    async def join_all_and_stop():
        async with asyncio.timeout(900):
            joined = await asyncio.gather(*map(join, range(AGENTS)))
            assert [replies for _, replies in joined] == [[wire.Welcome(1), wire.Ack([1])]] * AGENTS
            assert await asyncio.to_thread(server.stop) == 0
            await asyncio.gather(*(socket.wait_closed() for socket, _ in joined))
            assert {socket.close_code for socket, _ in joined} == {1012}

    asyncio.run(join_all_and_stop())
