"""A browser's socket."""

import asyncio
import logging
from contextlib import suppress

import msgspec

from cpumodel import wire
from cpumodel.codec import to_json
from cpumodel.moments import to_datetime
from dashboard import clock, telemetry
from dashboard.allowances import Allowance, Allowances
from dashboard.live.frames import OfFleet, OfNode, build_frame
from dashboard.live.hub import Hub
from dashboard.live.news import News
from dashboard.outages import SparingLog, is_outage
from dashboard.sockets import CLOSE_TRY_LATER, PlainConsumer, close_reason, holder_key

log = SparingLog(logging.getLogger(__name__))

_HEARTBEAT_SECONDS = 5
_SUBSCRIPTION_CHARACTERS = 8192
_CLOSE_FAILED = 1011
_MIB = 2**20

_SUBSCRIPTION = msgspec.json.Decoder(OfFleet | OfNode)


class SnapshotAllowance(Allowance):
    """In bytes, for all sockets of one user or token. They take turns, so another user waits for one at most."""

    def __init__(self) -> None:
        super().__init__(512 * _MIB, 16 * _MIB)
        self.turn = asyncio.Lock()


class LiveConsumer(PlainConsumer):
    def __init__(self, hub: Hub, snapshots: Allowances[SnapshotAllowance]) -> None:
        super().__init__()
        self._hub, self._snapshots = hub, snapshots
        self._subscriptions = Allowance(200, 20)
        self._subscription: OfFleet | OfNode | None = None
        self._owes_snapshot = self._is_closing = False
        self._pending = News()
        self._has_news = asyncio.Event()
        self._sender: asyncio.Task[None] | None = None

    async def connect(self) -> None:
        await self.accept()
        self._hub.listeners.add(self)
        self._sender = asyncio.create_task(self._send_forever())

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if self._is_closing:
            return
        if len(text_data or "") > _SUBSCRIPTION_CHARACTERS:
            await self._end(wire.CLOSE_MALFORMED, f"not a subscription: over {_SUBSCRIPTION_CHARACTERS} characters")
        elif not self._subscriptions.take_one():
            telemetry.LIMITED.labels("viewer").inc()
            await self._end(wire.CLOSE_LIMIT, "too many subscriptions")
        else:
            try:
                self._subscribe(_SUBSCRIPTION.decode(text_data or ""))
            except (msgspec.DecodeError, RecursionError) as error:
                await self._end(wire.CLOSE_MALFORMED, f"not a subscription: {error}")

    def ended(self, code: int | None) -> None:
        self._hub.listeners.discard(self)
        self._subscribe(None)
        if self._sender:
            self._sender.cancel()

    def hear(self, news: News) -> None:
        if self._subscription:
            self._pending.merge(news.about(self._subscription.name) if isinstance(self._subscription, OfNode) else news)
            if self._pending:
                self._has_news.set()

    def resync(self) -> None:
        if self._subscription:
            self._owes_snapshot = True
            self._has_news.set()

    def _subscribe(self, subscription: OfFleet | OfNode | None) -> None:
        for followed, change in ((subscription, 1), (self._subscription, -1)):
            if isinstance(followed, OfNode):
                self._hub.count_viewer(followed.name, change)
        self._subscription, self._owes_snapshot, self._pending = subscription, True, News()
        self._has_news.set()

    async def _end(self, code: int, reason: str) -> None:
        self._is_closing = True
        with suppress(OSError, RuntimeError):
            await self.close(code, close_reason(reason))

    async def _send_forever(self) -> None:
        """While a slow browser holds up `send`, news merges instead of queueing."""
        number = 0
        try:
            while True:
                with suppress(TimeoutError):
                    async with asyncio.timeout(_HEARTBEAT_SECONDS):
                        await self._has_news.wait()
                subscription, text = await (self._snapshot if self._owes_snapshot else self._frame)(number + 1)
                if subscription is self._subscription:
                    number += 1
                    try:
                        await self.send(text)
                    except (OSError, RuntimeError):
                        return  # The browser went first; `ended` follows.
        except Exception as error:
            log.failure(error, "could not build a live frame")
            await self._end(CLOSE_TRY_LATER if is_outage(error) else _CLOSE_FAILED, "the store could not be read")

    async def _snapshot(self, number: int) -> tuple[OfFleet | OfNode | None, str]:
        allowance = self._snapshots[holder_key(self.scope["holder"])]
        async with allowance.turn:
            await asyncio.sleep(allowance.spend(_MIB))
            subscription, text = await self._frame(number)
            allowance.spend(len(text))
        return subscription, text

    async def _frame(self, number: int) -> tuple[OfFleet | OfNode | None, str]:
        """With the subscription that it answers, which may have been replaced by now."""
        subscription, is_snapshot, news = self._subscription, self._owes_snapshot, self._pending
        self._owes_snapshot, self._pending = False, News()
        self._has_news.clear()
        frame: dict[str, object] = {"type": "heartbeat"}
        if subscription and (is_snapshot or news):
            frame = await build_frame(self.scope["holder"], subscription, is_snapshot, news, self._hub.latest)
        return subscription, to_json({**frame, "number": number, "now": to_datetime(clock.now())}).decode()
