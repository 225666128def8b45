"""Limits that neither uvicorn nor Django has, and what makes thousands of agents' sockets cheap."""

import asyncio
import json
import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from types import FrameType
from typing import Any, cast

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from uvicorn.server import Server
from websockets.frames import Frame
from websockets.http11 import Request

from cpumodel.wire import AGENT_PATH
from dashboard.selector import TwoSpeedLoop, TwoSpeedSelector
from dashboard.shortcut import EXTENSION, Shortcut

_UNREAD_PONGS = 100
_FRAGMENTS = 10_000
_VIEWER_MESSAGE_BYTES = 64 * 1024
_BODY_MIB = 4
_SMALL_BYTES = 4096
_HEARD_SECONDS = 15  # An agent sends a sample every 10 s.
# For all sockets in turn. What one read brings is held until it is handled, so a fleet's backlog waits in the kernel.
_READ_BUFFER = memoryview(bytearray(16 * 1024))


class GuardedWebSocket(WebSocketsSansIOProtocol):
    """uvicorn's WebSocket, with guards against a peer that does not read, or never finishes a message."""

    _unread_pongs = 0
    _is_agent = False

    def handle_connect(self, event: Request) -> None:
        """Only agents send large messages. A viewer could make each of its sockets hold one."""
        self._is_agent = event.path.partition("?")[0].endswith(AGENT_PATH)
        if not self._is_agent:
            self.conn.max_message_size = _VIEWER_MESSAGE_BYTES
        super().handle_connect(event)

    def handle_cont(self, event: Frame) -> None:
        """Empty fragments take memory, but never reach the limit on size."""
        if len(self.frames) < _FRAGMENTS:
            super().handle_cont(event)
        else:
            self.transport.abort()

    def handle_ping(self) -> None:
        """Pongs are written past the flow control, so they could pile up without end."""
        self._unread_pongs = 0 if self.writable.is_set() else self._unread_pongs + 1
        if self._unread_pongs > _UNREAD_PONGS:
            self.transport.abort()
        elif not self.transport.is_closing():
            super().handle_ping()

    def keepalive_timeout(self) -> None:
        """An orderly close would wait for ever for the peer to take what is buffered."""
        super().keepalive_timeout()
        if self.transport.get_write_buffer_size():
            self.transport.abort()


class LeanWebSocket(GuardedWebSocket, asyncio.BufferedProtocol):
    """An agent's samples show that it is there. So it gets no ping, only a pong, which it need not answer."""

    _heard_at = 0.0
    _selector: TwoSpeedSelector | None = None
    _shortcut = Shortcut()

    def handle_connect(self, event: Request) -> None:
        super().handle_connect(event)
        if not self._is_agent or self.transport.is_closing():
            return
        self._shortcut = Shortcut()
        cast(dict[str, Any], self.scope)["extensions"][EXTENSION] = self._shortcut
        if isinstance(self.loop, TwoSpeedLoop):
            self._selector, self._file = self.loop.selector, self.transport.get_extra_info("socket").fileno()
            self._selector.set_patient(self._file, True)

    def connection_lost(self, exc: Exception | None) -> None:
        if self._selector:
            self._selector.set_patient(self._file, False)
        super().connection_lost(exc)

    def get_buffer(self, sizehint: int) -> memoryview:
        return _READ_BUFFER

    def buffer_updated(self, nbytes: int) -> None:
        self._heard_at = self.loop.time()
        if nbytes == len(_READ_BUFFER) and self._selector:
            self._selector.end_nap()
        self.data_received(bytes(_READ_BUFFER[:nbytes]))

    def send_receive_event_to_app(self) -> None:
        """uvicorn stops reading at every message until it is handled, which costs more than a sample does."""
        is_small = len(self.frames) == 1 and len(self.frames[0]) <= _SMALL_BYTES
        if is_small and self.curr_msg_data_type == "bytes" and self.queue.empty() and not self.close_sent:
            if not self._shortcut.passes(frame := self.frames.pop()):
                self.queue.put_nowait({"type": "websocket.receive", "bytes": frame})
        else:
            super().send_receive_event_to_app()

    def schedule_ping(self) -> None:
        """On a whole second, so that one wake-up serves many sockets."""
        assert self.ping_interval
        self.ping_timer = self.loop.call_at(math.ceil(self.loop.time() + self.ping_interval), self.send_keepalive_ping)

    def send_keepalive_ping(self) -> None:
        if self._is_streaming():
            self.conn.send_pong(b"")
            self.transport.write(b"".join(self.conn.data_to_send()))
            self.schedule_ping()
        else:
            super().send_keepalive_ping()

    def keepalive_timeout(self) -> None:
        if self._is_streaming():
            self.stop_keepalive()
            self.send_keepalive_ping()
        else:
            super().keepalive_timeout()

    def _is_streaming(self) -> bool:
        """While a socket is not read, an answer to a ping would wait behind its backlog."""
        is_heard = self.read_paused or self.loop.time() - self._heard_at < _HEARD_SECONDS
        is_open = not (self.close_sent or self.transport.is_closing())
        return self._is_agent and is_heard and is_open and self.writable.is_set()


class CalmServer(Server):
    """uvicorn wakes ten times a second to see whether it should stop. This one is woken by the signal."""

    _wake: Callable[[], object] | None = None

    async def main_loop(self) -> None:
        woken = asyncio.Event()
        self._wake = partial(asyncio.get_running_loop().call_soon_threadsafe, woken.set)
        while not await self.on_tick(0):  # It also renews the Date header.
            with suppress(TimeoutError):
                async with asyncio.timeout(1):
                    await woken.wait()
        self._wake = None

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        super().handle_exit(sig, frame)
        if self._wake:
            self._wake()


def with_limited_bodies(inner: Any) -> Any:
    """Django copies a request's whole body to a file before it looks at the credentials."""

    async def application(scope: dict[str, Any], receive: Any, send: Any) -> None:
        received = 0

        async def receive_within_limit() -> Any:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received <= _BODY_MIB * 2**20:
                return message
            body = json.dumps({"detail": f"The body is larger than the limit of {_BODY_MIB} MiB."}).encode()
            headers = [(b"content-type", b"application/json")]
            await send({"type": "http.response.start", "status": 413, "headers": headers})
            await send({"type": "http.response.body", "body": body})
            return {"type": "http.disconnect"}

        await inner(scope, receive_within_limit, send)

    return application
