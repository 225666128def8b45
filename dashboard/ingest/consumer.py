"""An agent's socket. It decodes and queues; the writer thread does the rest."""

import asyncio
import logging
from functools import partial
from typing import Any

from cpumodel import wire
from dashboard import clock, telemetry
from dashboard.ingest import limits
from dashboard.ingest.links import Arrival, Close, Link, Reply, Timed
from dashboard.ingest.writer import Writer
from dashboard.live.hub import Hub
from dashboard.shortcut import Shortcut, shortcut_in
from dashboard.sockets import CLOSE_TRY_LATER, close_reason, holder_key
from dashboard.sparing_log import SparingLog

log = SparingLog(logging.getLogger(__name__))

_PAUSE_SECONDS = 20.0
_LONGEST_PAUSE_SECONDS = 600.0
_CLOSE_STOPPING = 1012


class AgentConsumer:
    """An ASGI application for one connection. A Channels consumer would start a task for each message."""

    def __init__(self, writer: Writer, hub: Hub, agent_limits: limits.AgentLimits) -> None:
        self._writer, self._hub, self._limits = writer, hub, agent_limits
        self._link: Link | None = None
        self._is_closing = False
        self._queued_bytes = 0
        self._charged_seconds = 0.0
        self._was_taken: asyncio.Event | None = None
        self._replies: list[Reply] = []
        self._replier: asyncio.Task[None] | None = None

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        self._holder, self._send = scope["holder"], send
        await receive()
        self._opened_at, code = clock.now(), None
        await send({"type": "websocket.accept"})
        loop = asyncio.get_running_loop()
        self._hello_timer = loop.call_later(limits.HELLO_SECONDS, self._refuse, "no hello was sent")
        shortcut = shortcut_in(scope)
        try:
            while (event := await self._next_event(receive, shortcut))["type"] == "websocket.receive":
                while self._link and not self._has_room(self._link):
                    await self._wait_for_writer()
                self._receive(event.get("bytes"))
            code = event["code"]
        finally:
            self._end(code)

    async def _next_event(self, receive: Any, shortcut: Shortcut) -> Any:
        shortcut.take = self._take
        try:
            return await receive()
        finally:
            shortcut.take = None

    def _take(self, frame: bytes) -> bool:
        if self._link is None or not self._has_room(self._link):
            return False
        self._receive(frame)
        return True

    def _receive(self, frame: bytes | None) -> None:
        if self._is_closing:
            return
        received_at = clock.now()
        telemetry.MESSAGES.inc()
        try:
            if frame is None:
                raise wire.WireError("frames must be binary")
            body = wire.unpack(frame, wire.MAX_MESSAGE_BYTES if self._link else limits.HELLO_BYTES)
            if self._link and not self._is_within_limits(self._link, max(len(body), len(frame))):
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

    def _end(self, code: int | None) -> None:
        self._is_closing = True
        self._hello_timer.cancel()
        if self._replier:
            self._replier.cancel()
        if self._link:
            self._hub.detach_agent(self._link.name, self._reply)
            if code != _CLOSE_STOPPING:  # Then the writer gives up all its nodes at once, with time to come back.
                self._submit(self._link, None, clock.now(), 0)

    def _greet(self, hello: wire.Hello) -> None:
        if self._link:
            raise wire.WireError("a connection has only one hello")
        if not 1 <= hello.version <= wire.PROTOCOL_VERSION:
            raise wire.WireError(f"protocol version {hello.version} is unknown here; upgrade the dashboard first")
        self._hello_timer.cancel()
        if (own_node := getattr(self._holder, "node", None)) not in (None, hello.node):
            self._reply(Close(wire.CLOSE_FORBIDDEN, f"this token speaks only for the node {own_node}"))
        elif self._writer.is_busy:
            self._reply(wire.Busy(_PAUSE_SECONDS))
            self._reply(Close(CLOSE_TRY_LATER, "the dashboard is busy"))
        elif not self._limits.of_node[hello.node].hellos.take_one():
            self._pause(hello.node, 0, "connections")
        else:
            reply = partial(self._writer.post, self._reply)
            may_add_node = partial(self._limits.may_add_node, holder_key(self._holder))
            self._link = Link(hello.node, reply, may_add_node, self._opened_at, self._on_taken)

    def _is_within_limits(self, link: Link, size: int) -> bool:
        seconds, limit = self._limits.of_node[link.name].spend(size)
        if seconds:
            self._pause(link.name, seconds, limit)
        return not seconds

    def _has_room(self, link: Link) -> bool:
        """Whatever the others have queued, every agent may have one message waiting."""
        return not link.queued_messages or (
            link.queued_messages < limits.QUEUED_MESSAGES
            and self._queued_bytes < limits.QUEUED_BYTES
            and self._limits.queued_messages < limits.QUEUED_MESSAGES_OF_ALL
            and self._limits.queued_bytes < limits.QUEUED_BYTES_OF_ALL
        )

    async def _wait_for_writer(self) -> None:
        self._was_taken = asyncio.Event()
        self._writer.inbox.press()
        await self._was_taken.wait()
        self._was_taken = None

    def _submit(self, link: Link, message: wire.Hello | Timed | None, received_at: int, size: int) -> None:
        self._count(link, 1, size)
        self._writer.inbox.put(Arrival(link, message, received_at, size))

    def _on_taken(self, arrivals: list[Arrival]) -> None:
        link = self._link
        assert link
        if self._was_taken:
            link.held_back_at = clock.now()
            self._was_taken.set()
        self._count(link, -len(arrivals), -sum([arrival.size for arrival in arrivals]))
        # Now, and not with the next message, since the socket may have ended.
        if (uncharged := link.spent_seconds - self._charged_seconds) > 0:
            self._charged_seconds += uncharged
            self._limits.of_node[link.name].writer_seconds.spend(uncharged)

    def _count(self, link: Link, messages: int, size: int) -> None:
        link.queued_messages += messages
        self._queued_bytes += size
        self._limits.queued_messages += messages
        self._limits.queued_bytes += size

    def _pause(self, name: str, seconds: float, limit: str) -> None:
        telemetry.LIMITED.labels("agent").inc()
        log.warning("the agent of %s is over its limit on %s, and must pause", name, limit, kind=limit)
        self._reply(wire.Busy(min(_PAUSE_SECONDS + seconds, _LONGEST_PAUSE_SECONDS)))
        self._reply(Close(wire.CLOSE_LIMIT, f"this node is over its limit on {limit}"))

    def _refuse(self, reason: str) -> None:
        telemetry.MALFORMED_MESSAGES.inc()
        log.warning("closing the connection of %s: %r", self._link.name if self._link else "an agent", reason[:200])
        self._reply(Close(wire.CLOSE_MALFORMED, reason))

    def _reply(self, reply: Reply) -> None:
        if self._is_closing:
            return
        if len(self._replies) >= limits.UNREAD_REPLIES:
            telemetry.LIMITED.labels("agent").inc()
            reply = Close(wire.CLOSE_LIMIT, "this agent does not read its replies")
        self._is_closing = isinstance(reply, Close)
        self._replies.append(reply)
        self._replier = self._replier or asyncio.create_task(self._send_replies())

    async def _send_replies(self) -> None:
        try:
            while self._replies:
                if isinstance(reply := self._replies.pop(0), Close):
                    await self._send(
                        {"type": "websocket.close", "code": reply.code, "reason": close_reason(reply.reason)}
                    )
                else:
                    await self._send({"type": "websocket.send", "bytes": wire.encode(reply)})
                if isinstance(reply, wire.Welcome) and self._link:
                    self._hub.attach_agent(self._link.name, self._reply)
        except (OSError, RuntimeError):
            self._is_closing = True  # The agent went first; the end follows.
        self._replier = None
