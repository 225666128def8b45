"""A browser's socket."""

import asyncio
import logging
from contextlib import suppress
from typing import Any

import msgspec
from channels.generic.websocket import AsyncWebsocketConsumer

from cpumodel import wire
from cpumodel.codec import to_json
from cpumodel.moments import to_datetime
from dashboard import clock, telemetry
from dashboard.live.frames import OfFleet, OfNode, build_frame
from dashboard.live.hub import GROUP, Hub
from dashboard.live.news import News
from dashboard.sockets import close_reason

logger = logging.getLogger(__name__)

_HEARTBEAT_SECONDS = 5
_FRAMES_PER_RENEWAL = 1000  # A channel layer forgets a group's members after a day.


_SUBSCRIPTION = msgspec.json.Decoder(OfFleet | OfNode)
_NEWS = msgspec.msgpack.Decoder(News)


class LiveConsumer(AsyncWebsocketConsumer):  # type: ignore[misc]
    groups = [GROUP]

    def __init__(self, hub: Hub) -> None:
        super().__init__()
        self._hub = hub
        self._subscription: OfFleet | OfNode | None = None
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
            self._pending.merge(news.about(self._subscription.name) if isinstance(self._subscription, OfNode) else news)
            if self._pending or self._owes_snapshot:
                self._has_news.set()

    def _subscribe(self, subscription: OfFleet | OfNode | None) -> None:
        for followed, change in ((subscription, 1), (self._subscription, -1)):
            if isinstance(followed, OfNode):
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
        return await build_frame(self.scope["holder"], subscription, is_snapshot, news, self._hub.latest)
