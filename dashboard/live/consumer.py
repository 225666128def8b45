"""A browser's socket; docs/live-feed.md describes its frames."""

import asyncio
import logging
from contextlib import suppress
from typing import Annotated, Any

import msgspec
from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncWebsocketConsumer

from cpumodel import wire
from cpumodel.codec import to_json
from cpumodel.document import TrackedNode
from cpumodel.moments import to_datetime
from dashboard import clock, telemetry
from dashboard.history.documents import current_document, present_nodes, reporting_node, summary_json
from dashboard.live.hub import GROUP, Hub
from dashboard.live.news import News
from dashboard.sockets import close_reason

logger = logging.getLogger(__name__)

_HEARTBEAT_SECONDS = 5
_FRAMES_PER_RENEWAL = 1000  # A channel layer forgets a group's members after a day.


class _Fleet(msgspec.Struct, tag_field="subscribe", tag="fleet"):
    pass


class _Node(msgspec.Struct, tag_field="subscribe", tag="node"):
    name: Annotated[str, msgspec.Meta(max_length=1000)]


_SUBSCRIPTION = msgspec.json.Decoder(_Fleet | _Node)
_NEWS = msgspec.msgpack.Decoder(News)


class LiveConsumer(AsyncWebsocketConsumer):  # type: ignore[misc]
    groups = [GROUP]

    def __init__(self, hub: Hub) -> None:
        super().__init__()
        self._hub = hub
        self._subscription: _Fleet | _Node | None = None
        self._owes_snapshot = False
        self._pending = News()
        self._last_batch: int | None = None
        self._has_news = asyncio.Event()
        self._sender: asyncio.Task[None] | None = None

    async def connect(self) -> None:
        await self.accept()
        telemetry.CONNECTIONS.labels("viewer").inc()
        self._sender = asyncio.create_task(self._send_forever())

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        try:
            self._subscribe(_SUBSCRIPTION.decode(text_data or ""))
        except (msgspec.DecodeError, RecursionError) as error:
            await self.close(wire.CLOSE_MALFORMED, close_reason(f"not a subscription: {error}"))

    async def disconnect(self, code: int) -> None:
        self._subscribe(None)
        if self._sender:
            telemetry.CONNECTIONS.labels("viewer").dec()
            self._sender.cancel()

    async def live_news(self, batch: dict[str, Any]) -> None:
        # A channel layer drops messages when it is full.
        self._owes_snapshot |= self._last_batch not in (None, batch["number"] - 1)
        self._last_batch = batch["number"]
        if self._subscription:
            news = _NEWS.decode(batch["news"])
            self._pending.merge(news.about(self._subscription.name) if isinstance(self._subscription, _Node) else news)
            if self._pending or self._owes_snapshot:
                self._has_news.set()

    def _subscribe(self, subscription: _Fleet | _Node | None) -> None:
        for followed, change in ((subscription, 1), (self._subscription, -1)):
            if isinstance(followed, _Node):
                self._hub.count_viewer(followed.name, change)
        self._subscription, self._owes_snapshot, self._pending = subscription, True, News()
        self._has_news.set()

    async def _send_forever(self) -> None:
        """While a slow browser holds up `send`, news merges instead of queueing."""
        number = 0
        try:
            while True:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._has_news.wait(), _HEARTBEAT_SECONDS)
                self._has_news.clear()
                subscription = self._subscription
                frame = await self._next_frame()
                if subscription is self._subscription:
                    number += 1
                    await self.send(to_json({**frame, "number": number, "now": to_datetime(clock.now())}).decode())
                if number % _FRAMES_PER_RENEWAL == 0:
                    await self.channel_layer.group_add(GROUP, self.channel_name)
        except (OSError, RuntimeError):
            pass  # The browser went first; `disconnect` follows.
        except Exception:
            logger.exception("could not build a live frame")
            await self.close(1011)

    async def _next_frame(self) -> dict[str, object]:
        subscription, is_snapshot, news = self._subscription, self._owes_snapshot, self._pending
        self._owes_snapshot, self._pending = False, News()
        if subscription is None or not (is_snapshot or news):
            return {"type": "heartbeat"}
        if isinstance(subscription, _Fleet):
            nodes = await _all_summaries() if is_snapshot else [msgspec.Raw(s) for s in news.summaries.values()]
            usage = _usage(self._hub.latest if is_snapshot else news)
            return {"type": "fleet", "snapshot": is_snapshot, "nodes": nodes, "usage": usage}
        name = subscription.name
        frame: dict[str, object] = {"type": "node", "name": name}
        if is_snapshot or news.documents:
            frame["node"] = await database_sync_to_async(_document)(name)
        return {**frame, "usage": _usage(self._hub.latest.about(name) if is_snapshot else news)}


def _document(name: str) -> TrackedNode | None:
    node = reporting_node(name)
    return current_document(node) if node else None


def _usage(news: News) -> dict[str, object]:
    return {node: {"observed_at": to_datetime(at), "percent": percent} for node, (at, percent) in news.usage.items()}


async def _all_summaries() -> list[msgspec.Raw]:
    def read() -> list[msgspec.Raw]:
        return [summary_json(node) for node in present_nodes().defer("counters")]

    summaries: list[msgspec.Raw] = await database_sync_to_async(read)()
    return summaries
