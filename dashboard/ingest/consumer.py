"""An agent's socket. It decodes and queues; the writer thread does the rest."""

import asyncio
import logging
from typing import Any

from channels.consumer import get_handler_name
from channels.generic.websocket import AsyncWebsocketConsumer

from cpumodel import wire
from dashboard import clock, telemetry
from dashboard.ingest.links import Arrival, Close, Link
from dashboard.ingest.writer import Writer
from dashboard.live.hub import Hub
from dashboard.sockets import close_reason

logger = logging.getLogger(__name__)

_QUEUED_PER_AGENT = 100  # Past this the socket is not read, which slows the agent down.
_BUSY_RETRY_SECONDS = 20.0
_CLOSE_TRY_LATER = 1013
_HELLO_SECONDS = 30


class AgentConsumer(AsyncWebsocketConsumer):  # type: ignore[misc]
    channel_layer_alias = "none"  # With no layer attached, a message costs less than half.

    def __init__(self, writer: Writer, hub: Hub) -> None:
        super().__init__()
        self._writer = writer
        self._hub = hub
        self._link: Link | None = None
        self._is_closing = False
        self._room = asyncio.Semaphore(_QUEUED_PER_AGENT)
        self._replies: asyncio.Queue[wire.FromDashboard | Close] = asyncio.Queue()
        self._replier: asyncio.Task[None] | None = None

    async def dispatch(self, message: dict[str, Any]) -> None:
        # The stock method goes to a thread for each message, to tidy database connections that are not used here.
        await getattr(self, get_handler_name(message))(message)

    async def connect(self) -> None:
        await self.accept()
        telemetry.CONNECTIONS.labels("agent").inc()
        self._replier = asyncio.create_task(self._reply_forever())
        self._hello_timer = asyncio.get_running_loop().call_later(_HELLO_SECONDS, self._refuse, "no hello was sent")

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if self._is_closing:
            return
        received_at = clock.now()
        telemetry.MESSAGES.inc()
        try:
            if bytes_data is None:
                raise wire.WireError("frames must be binary")
            message = wire.decode_from_agent(bytes_data)
            if isinstance(message, wire.Hello):
                self._greet(message)
            elif self._link is None:
                raise wire.WireError("the first message must be a hello")
        except wire.WireError as error:
            self._refuse(str(error))
            return
        if self._link and isinstance(message, wire.Live):
            self._hub.publish_usage(self._link.name, received_at, message.percent)
        elif self._link and not isinstance(message, wire.Live):
            await self._room.acquire()
            self._writer.submit(Arrival(self._link, message, received_at), self._room.release)

    async def disconnect(self, code: int) -> None:
        if self._replier:
            telemetry.CONNECTIONS.labels("agent").dec()
            self._replier.cancel()
            self._hello_timer.cancel()
        if self._link:
            self._hub.detach_agent(self._link.name, self._replies.put_nowait)
            self._writer.submit(Arrival(self._link, None, clock.now()), lambda: None)

    def _greet(self, hello: wire.Hello) -> None:
        if self._link:
            raise wire.WireError("a connection has only one hello")
        if not 1 <= hello.version <= wire.PROTOCOL_VERSION:
            raise wire.WireError(f"protocol version {hello.version} is unknown here; upgrade the dashboard first")
        self._hello_timer.cancel()
        if (own_node := getattr(self.scope["holder"], "node", None)) not in (None, hello.node):
            self._close(Close(wire.CLOSE_FORBIDDEN, f"this token speaks only for the node {own_node}"))
            return
        if self._writer.is_busy:
            self._replies.put_nowait(wire.Busy(_BUSY_RETRY_SECONDS))
            self._close(Close(_CLOSE_TRY_LATER, "the dashboard is busy"))
            return
        loop = asyncio.get_running_loop()

        def reply(message: wire.FromDashboard | Close) -> None:
            loop.call_soon_threadsafe(self._replies.put_nowait, message)

        self._link = Link(hello.node, reply)

    def _refuse(self, reason: str) -> None:
        telemetry.MALFORMED_MESSAGES.inc()
        logger.warning("closing the connection of %s: %r", self._link.name if self._link else "an agent", reason[:200])
        self._close(Close(wire.CLOSE_MALFORMED, reason))

    def _close(self, close: Close) -> None:
        self._is_closing = True
        self._replies.put_nowait(close)

    async def _reply_forever(self) -> None:
        try:
            while not isinstance(reply := await self._replies.get(), Close):
                await self.send(bytes_data=wire.encode(reply))
                if isinstance(reply, wire.Welcome) and self._link:
                    self._hub.attach_agent(self._link.name, self._replies.put_nowait)
            self._is_closing = True
            await self.close(reply.code, close_reason(reply.reason))
        except (OSError, RuntimeError):
            pass  # The agent went first; `disconnect` follows.
