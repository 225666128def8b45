"""An agent's socket. It decodes and queues; the writer thread does the rest."""

import asyncio
import logging
from functools import partial

from cpumodel import wire
from dashboard import clock, telemetry
from dashboard.ingest import limits
from dashboard.ingest.links import Arrival, Close, Link, Timed
from dashboard.ingest.writer import Writer
from dashboard.live.hub import Hub
from dashboard.outages import SparingLog
from dashboard.sockets import CLOSE_TRY_LATER, PlainConsumer, close_reason, holder_key

log = SparingLog(logging.getLogger(__name__))

_PAUSE_SECONDS = 20.0
_LONGEST_PAUSE_SECONDS = 600.0
_CLOSE_STOPPING = 1012


class AgentConsumer(PlainConsumer):
    def __init__(self, writer: Writer, hub: Hub, agent_limits: limits.AgentLimits) -> None:
        super().__init__()
        self._writer, self._hub, self._limits = writer, hub, agent_limits
        self._link: Link | None = None
        self._is_closing = False
        self._queued_messages = self._queued_bytes = 0
        self._charged_seconds = 0.0
        self._was_taken = asyncio.Event()
        self._replies: asyncio.Queue[wire.FromDashboard | Close] = asyncio.Queue()
        self._replier: asyncio.Task[None] | None = None

    async def connect(self) -> None:
        self._opened_at = clock.now()
        await self.accept()
        self._replier = asyncio.create_task(self._reply_forever())
        loop = asyncio.get_running_loop()
        self._hello_timer = loop.call_later(limits.HELLO_SECONDS, self._refuse, "no hello was sent")

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        await self._wait_for_room()
        if self._is_closing:
            return
        received_at = clock.now()
        telemetry.MESSAGES.inc()
        try:
            if bytes_data is None:
                raise wire.WireError("frames must be binary")
            body = wire.unpack(bytes_data, wire.MAX_MESSAGE_BYTES if self._link else limits.HELLO_BYTES)
            if self._link and not self._is_within_limits(self._link, max(len(body), len(bytes_data))):
                return
            message = wire.decode_unpacked(body)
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
            self._submit(self._link, message, received_at, len(body))

    def ended(self, code: int | None) -> None:
        if self._replier:
            self._replier.cancel()
            self._hello_timer.cancel()
        if self._link:
            self._hub.detach_agent(self._link.name, self._reply)
            if code != _CLOSE_STOPPING:  # Then the writer gives up all its nodes at once, with time to come back.
                self._writer.submit(Arrival(self._link, None, clock.now()), lambda: None)

    def _greet(self, hello: wire.Hello) -> None:
        if self._link:
            raise wire.WireError("a connection has only one hello")
        if not 1 <= hello.version <= wire.PROTOCOL_VERSION:
            raise wire.WireError(f"protocol version {hello.version} is unknown here; upgrade the dashboard first")
        self._hello_timer.cancel()
        holder = self.scope["holder"]
        if (own_node := getattr(holder, "node", None)) not in (None, hello.node):
            self._reply(Close(wire.CLOSE_FORBIDDEN, f"this token speaks only for the node {own_node}"))
        elif self._writer.is_busy:
            self._reply(wire.Busy(_PAUSE_SECONDS))
            self._reply(Close(CLOSE_TRY_LATER, "the dashboard is busy"))
        elif not self._limits.of_node[hello.node].hellos.take_one():
            self._pause(hello.node, 0, "connections")
        else:
            loop, may_add_node = asyncio.get_running_loop(), partial(self._limits.may_add_node, holder_key(holder))
            self._link = Link(
                hello.node, lambda reply: loop.call_soon_threadsafe(self._reply, reply), may_add_node, self._opened_at
            )

    def _is_within_limits(self, link: Link, size: int) -> bool:
        seconds, limit = self._limits.of_node[link.name].spend(size)
        if seconds:
            self._pause(link.name, seconds, limit)
        return not seconds

    async def _wait_for_room(self) -> None:
        """Whatever the others have queued, every agent may have one message waiting."""
        while self._queued_messages and (
            self._queued_messages >= limits.QUEUED_MESSAGES
            or self._queued_bytes >= limits.QUEUED_BYTES
            or self._limits.queued_bytes >= limits.QUEUED_BYTES_OF_ALL
        ):
            self._was_taken.clear()
            await self._was_taken.wait()

    def _submit(self, link: Link, message: wire.Hello | Timed, received_at: int, size: int) -> None:
        def count(change: int) -> None:
            self._queued_messages += change
            self._queued_bytes += change * size
            self._limits.queued_bytes += change * size
            self._was_taken.set()

        def on_taken() -> None:
            count(-1)
            # Now, and not with the next message, since the socket may have ended.
            uncharged = link.spent_seconds - self._charged_seconds
            self._charged_seconds += uncharged
            self._limits.of_node[link.name].writer_seconds.spend(uncharged)

        count(1)
        self._writer.submit(Arrival(link, message, received_at), on_taken)

    def _pause(self, name: str, seconds: float, limit: str) -> None:
        telemetry.LIMITED.labels("agent").inc()
        log.warning("the agent of %s is over its limit on %s, and must pause", name, limit, kind=limit)
        self._reply(wire.Busy(min(_PAUSE_SECONDS + seconds, _LONGEST_PAUSE_SECONDS)))
        self._reply(Close(wire.CLOSE_LIMIT, f"this node is over its limit on {limit}"))

    def _refuse(self, reason: str) -> None:
        telemetry.MALFORMED_MESSAGES.inc()
        log.warning("closing the connection of %s: %r", self._link.name if self._link else "an agent", reason[:200])
        self._reply(Close(wire.CLOSE_MALFORMED, reason))

    def _reply(self, reply: wire.FromDashboard | Close) -> None:
        if self._is_closing:
            return
        if self._replies.qsize() >= limits.UNREAD_REPLIES:
            telemetry.LIMITED.labels("agent").inc()
            reply = Close(wire.CLOSE_LIMIT, "this agent does not read its replies")
        self._is_closing = isinstance(reply, Close)
        self._replies.put_nowait(reply)

    async def _reply_forever(self) -> None:
        try:
            while not isinstance(reply := await self._replies.get(), Close):
                await self.send(bytes_data=wire.encode(reply))
                if isinstance(reply, wire.Welcome) and self._link:
                    self._hub.attach_agent(self._link.name, self._reply)
            await self.close(reply.code, close_reason(reply.reason))
        except (OSError, RuntimeError):
            self._is_closing = True  # The agent went first; `ended` follows.
