"""Joins the hubs of several replicas through the channel layer, which is Redis's pub/sub.

Pub/sub loses messages without a word. So each replica numbers its bulletins and sends one at least every second,
and where one may be missing, the store is read again.
"""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import msgspec
from channels.layers import get_channel_layer
from redis import RedisError

from cpumodel.moments import MINUTE
from dashboard import clock, telemetry
from dashboard.live.hub import Hub
from dashboard.live.news import News
from dashboard.outages import first_line
from dashboard.sparing_log import SparingLog
from dashboard.usage.samples import relayed_usage, uncommitted_usage

logger = logging.getLogger(__name__)
log, outage_log = SparingLog(logger), SparingLog(logger)

_GROUP = "replicas"
_LOOK_SECONDS = 0.05
_BULLETIN_SECONDS = 1
_LOST_SECONDS = 5
_STOP_SECONDS = 2
_WAITING_SAMPLES = 12  # A sample waits for 70 s at most.
_WAITING_MS = 3 * MINUTE


class Bulletin(msgspec.Struct):
    """Two releases meet in a rolling update, so a new field needs a default."""

    replica: str
    number: int
    news: News
    watched: set[str]  # The nodes that its browsers have open.
    waiting: dict[str, dict[int, bytes]]  # The samples that are not stored yet, of the nodes whose usage is in `news`.


class _Peer(NamedTuple):
    number: int
    heard_at: float
    watched: set[str]


_BULLETIN = msgspec.msgpack.Decoder(Bulletin)


class Relay:
    """`at_work` gives the other replicas that the store shows to be alive."""

    def __init__(self, replica: str, hub: Hub, at_work: Callable[[], set[str]]) -> None:
        self._replica, self._hub, self._at_work = replica, hub, at_work
        self._peers: dict[str, _Peer] = {}
        self._unsent = News()
        self._number = 0
        self._is_stopping = False
        self._echoed_at = self._resynced_at = time.monotonic()
        hub.pass_on = lambda news: self._unsent.merge(news)

    def start(self) -> None:
        logging.getLogger("channels_redis.pubsub").disabled = True  # It logs a traceback a second in an outage.
        self._exchange = asyncio.create_task(self._exchange_until_stopped(get_channel_layer()))
        self._minder = asyncio.create_task(self._mind_peers_forever())

    async def stop(self) -> None:
        """By a flag, because Redis's client can swallow a cancellation, and the process would then never end."""
        self._is_stopping = True
        self._minder.cancel()
        await asyncio.wait([self._exchange], timeout=_STOP_SECONDS)

    def take(self, bulletin: Bulletin) -> None:
        if bulletin.replica == self._replica:
            self._note_echo()
            return
        before = self._peers.get(bulletin.replica)
        self._peers[bulletin.replica] = _Peer(bulletin.number, time.monotonic(), bulletin.watched)
        if before is None:  # It is new, or was cut off, and its browsers need every node's load.
            self._unsent.merge(News(usage=self._hub.latest.usage))
        if bulletin.number != (before.number if before else 0) + 1:
            self._resync()
        relayed_usage.update(bulletin.waiting)
        self._hub.publish_relayed(bulletin.news)
        self._share_watched()

    async def _exchange_until_stopped(self, layer: Any) -> None:
        while not self._is_stopping:
            receiver: asyncio.Task[None] | None = None
            try:
                async with asyncio.timeout(_LOST_SECONDS):
                    channel = await layer.new_channel()
                    await layer.group_add(_GROUP, channel)
                receiver = asyncio.create_task(self._receive_forever(layer, channel))
                await self._send_until_stopped(layer)
            except (RedisError, OSError) as error:
                telemetry.RELAY_UP.set(0)
                outage_log.warning(
                    "Redis is out of reach, so other replicas' nodes are read from the store: %s", first_line(error)
                )
            except Exception as error:
                log.failure(error, "the exchange with other replicas failed, and starts again")
            finally:
                with suppress(RedisError, OSError):
                    async with asyncio.timeout(_BULLETIN_SECONDS):
                        await layer.flush()
                if receiver:
                    receiver.cancel()
            await asyncio.sleep(0 if self._is_stopping else _BULLETIN_SECONDS)

    async def _receive_forever(self, layer: Any, channel: str) -> None:
        while channel in layer.channels:  # After a flush, `receive` would subscribe anew.
            try:
                self.take(_BULLETIN.decode((await layer.receive(channel))["bulletin"]))
            except (ValueError, KeyError, TypeError) as error:
                log.warning("ignoring a message in Redis that is not a replica's: %s", first_line(error))

    async def _send_until_stopped(self, layer: Any) -> None:
        self._echoed_at, sent_at, watched = time.monotonic(), 0.0, set[str]()
        while (now := time.monotonic()) - self._echoed_at < _LOST_SECONDS:
            if self._unsent or now - sent_at >= _BULLETIN_SECONDS or watched != self._hub.watched_here:
                bulletin = self._next_bulletin()
                sent_at, watched = now, bulletin.watched
                async with asyncio.timeout(_LOST_SECONDS):
                    await layer.group_send(_GROUP, {"type": "bulletin", "bulletin": msgspec.msgpack.encode(bulletin)})
            if self._is_stopping:
                return
            await asyncio.sleep(_LOOK_SECONDS)
        raise TimeoutError("this replica's own messages do not come back")

    def _next_bulletin(self) -> Bulletin:
        news, self._unsent = self._unsent, News()
        self._number += 1
        waiting = {
            node: dict(sorted(samples.items())[-_WAITING_SAMPLES:])
            for node in news.usage
            if (samples := uncommitted_usage.of(node))
        }
        return Bulletin(self._replica, self._number, news, self._hub.watched_here, waiting)

    async def _mind_peers_forever(self) -> None:
        while True:
            await asyncio.sleep(_BULLETIN_SECONDS)
            now, oldest = time.monotonic(), clock.now() - _WAITING_MS
            lost = [name for name, peer in self._peers.items() if now - peer.heard_at > _LOST_SECONDS]
            for name in lost:
                del self._peers[name]
            # One that was killed may have committed more than it told. One that cannot be heard goes on committing.
            if lost or (self._at_work() - self._peers.keys() and now - self._resynced_at > _LOST_SECONDS):
                self._resync()
            self._share_watched()
            for node in [node for node, samples in relayed_usage.items() if max(samples, default=0) < oldest]:
                del relayed_usage[node]

    def _note_echo(self) -> None:
        outage_log.all_clear("Redis answers again")
        self._echoed_at = time.monotonic()
        telemetry.RELAY_UP.set(1)

    def _share_watched(self) -> None:
        self._hub.set_watched_elsewhere({node for peer in self._peers.values() for node in peer.watched})

    def _resync(self) -> None:
        self._resynced_at = time.monotonic()
        self._hub.resync()
