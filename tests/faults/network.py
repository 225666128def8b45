"""A load balancer on loopback whose connections can be cut."""

import asyncio
import threading
from contextlib import contextmanager, suppress
from itertools import count


class Balancer:
    """Like a Service, it gives each connection to the next replica whose /readyz last passed."""

    def __init__(self, ports):
        self._ports, self._ready = ports, []
        self._turns = count()
        self._pairs = set()
        self._abandoned = set()

    async def start(self):
        self._server = await asyncio.start_server(self._forward, "127.0.0.1", 0)
        self._prober = asyncio.create_task(self._probe_forever())
        self.url = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"

    async def cut(self, tell_the_replica=True):
        """Untold, a replica is left with sockets that seem open, while their agents connect anew."""
        for client, replica in list(self._pairs):
            if not tell_the_replica:
                self._abandoned.add(replica)
            client.transport.abort()

    async def close(self):
        self._server.close()
        for writer in (*self._abandoned, *(writer for pair in self._pairs for writer in pair)):
            writer.transport.abort()

    async def _probe_forever(self):
        while True:
            answers = await asyncio.gather(*map(_is_ready, self._ports))
            self._ready = [port for port, is_ready in zip(self._ports, answers, strict=True) if is_ready]
            await asyncio.sleep(1)

    async def _forward(self, from_client, client):
        with suppress(OSError, asyncio.CancelledError):
            if self._ready:
                port = self._ready[next(self._turns) % len(self._ready)]
                from_replica, replica = await asyncio.open_connection("127.0.0.1", port)
                self._pairs.add((client, replica))
                pumps = [asyncio.create_task(_pump(*ends)) for ends in ((from_client, replica), (from_replica, client))]
                await asyncio.wait(pumps, return_when=asyncio.FIRST_COMPLETED)
                self._pairs.discard((client, replica))
                for pump in pumps:
                    pump.cancel()
                if replica not in self._abandoned:
                    replica.close()
        client.close()


async def _pump(reader, writer):
    with suppress(OSError):
        while data := await reader.read(2**16):
            writer.write(data)
            await writer.drain()


async def _is_ready(port):
    with suppress(OSError):
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        try:
            writer.write(b"GET /readyz HTTP/1.0\r\nHost: localhost\r\n\r\n")
            return b" 200 " in await asyncio.wait_for(reader.readline(), 5)
        finally:
            writer.close()
    return False


@contextmanager
def background_loop():
    """Gives a function that starts a coroutine on a loop in another thread, and returns its future."""
    loop, stop = asyncio.new_event_loop(), asyncio.Event()

    def run():
        with asyncio.Runner(loop_factory=lambda: loop) as runner:
            runner.run(stop.wait())

    thread = threading.Thread(target=run)
    thread.start()
    try:
        yield lambda coroutine: asyncio.run_coroutine_threadsafe(coroutine, loop)
    finally:
        loop.call_soon_threadsafe(stop.set)
        thread.join()
