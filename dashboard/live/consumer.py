"""A browser's socket."""

import asyncio
import logging
from contextlib import suppress

import msgspec

from cpumodel import wire
from cpumodel.codec import to_json
from cpumodel.moments import to_datetime
from dashboard import clock, telemetry
from dashboard.accounts.authentication import tenant_of
from dashboard.allowances import Allowance, Allowances
from dashboard.live.followers import Follower, MapFollower, NodeFollower, follower_of
from dashboard.live.hub import Hub
from dashboard.live.news import News
from dashboard.live.plain_consumer import PlainConsumer
from dashboard.live.subscriptions import OfMap, Subscription
from dashboard.outages import is_outage
from dashboard.sockets import CLOSE_TRY_LATER, close_reason, holder_key
from dashboard.sparing_log import SparingLog

log = SparingLog(logging.getLogger(__name__))

_HEARTBEAT_SECONDS = 5
_SUBSCRIPTION_CHARACTERS = 8192
_CLOSE_FAILED = 1011
_MIB = 2**20
_PART_BYTES = _MIB // 4  # What a part of a snapshot costs besides its size, as a search may be all work and no result.

_SUBSCRIPTION = msgspec.json.Decoder(Subscription)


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
        self._follower: Follower | None = None
        self._is_closing = False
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

    def ended(self) -> None:
        self._hub.listeners.discard(self)
        self._follow(None)
        if self._sender:
            self._sender.cancel()

    def hear(self, news: News) -> None:
        if self._follower and self._follower.hear(news):
            self._has_news.set()

    def resync(self) -> None:
        if self._follower:
            self._follower.resync()
            self._has_news.set()

    def _subscribe(self, subscription: Subscription) -> None:
        if isinstance(subscription, OfMap) and subscription.keep and isinstance(self._follower, MapFollower):
            self._follower.look(subscription)
        else:
            self._follow(follower_of(subscription, self._hub, tenant_of(self.scope["holder"])))
        self._has_news.set()

    def _follow(self, follower: Follower | None) -> None:
        for one, change in ((follower, 1), (self._follower, -1)):
            if isinstance(one, NodeFollower):
                self._hub.count_viewer(one.name, change)
        self._follower = follower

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
                follower = self._follower
                text = await (self._part if follower and follower.has_backlog else self._frame)(follower, number + 1)
                if follower is self._follower:
                    number += 1
                    try:
                        await self.send(text)
                    except (OSError, RuntimeError):
                        return  # The browser went first; `ended` follows.
                if self._follower and (self._follower.has_backlog or self._follower is not follower):
                    self._has_news.set()
        except Exception as error:
            log.failure(error, "could not build a live frame")
            await self._end(CLOSE_TRY_LATER if is_outage(error) else _CLOSE_FAILED, "the store could not be read")

    async def _part(self, follower: Follower | None, number: int) -> str:
        """Of a snapshot. The sleep also lets the event loop do other work between two parts."""
        allowance = self._snapshots[holder_key(self.scope["holder"])]
        async with allowance.turn:
            await asyncio.sleep(allowance.spend(_PART_BYTES))
            text = await self._frame(follower, number)
            allowance.spend(len(text))
        return text

    async def _frame(self, follower: Follower | None, number: int) -> str:
        self._has_news.clear()
        frame = (await follower.next_frame() if follower else None) or {"type": "heartbeat"}
        return to_json({**frame, "number": number, "now": to_datetime(clock.now())}).decode()
