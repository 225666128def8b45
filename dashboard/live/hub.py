"""Batches news for the browsers, and tells agents when someone has their node open. It lives on the event loop."""

import asyncio
from collections import Counter
from collections.abc import Callable
from itertools import count

from channels.layers import get_channel_layer

from cpumodel import wire
from cpumodel.codec import to_msgpack
from dashboard.live.news import News

GROUP = "live"
_BATCH_SECONDS = 0.25

TellAgent = Callable[[wire.Watch], None]


class Hub:
    def __init__(self) -> None:
        self.latest = News()  # Each node's newest usage, for a browser that has just connected.
        self._pending = News()
        self._viewers: Counter[str] = Counter()
        self._agents: dict[str, TellAgent] = {}

    def publish(self, news: News) -> None:
        self._pending.merge(news)

    def publish_usage(self, node: str, at: int, percent: bytes) -> None:
        if node in self._agents:
            self._pending.add_usage(node, at, percent)

    async def broadcast_forever(self) -> None:
        numbers = count(1)
        while True:
            await asyncio.sleep(_BATCH_SECONDS)
            if news := self._pending:
                self._pending = News()
                self.latest.merge(News(usage=news.usage))
                message = {"type": "live.news", "number": next(numbers), "news": to_msgpack(news)}
                await get_channel_layer().group_send(GROUP, message)

    def attach_agent(self, node: str, tell: TellAgent) -> None:
        self._agents[node] = tell
        if self._viewers[node]:
            tell(wire.Watch(live=True))

    def detach_agent(self, node: str, tell: TellAgent) -> None:
        if self._agents.get(node) == tell:
            del self._agents[node]

    def count_viewer(self, node: str, change: int) -> None:
        was_watched = self._viewers[node] > 0
        self._viewers += Counter({node: change})
        is_watched = self._viewers[node] > 0
        if is_watched != was_watched and node in self._agents:
            self._agents[node](wire.Watch(is_watched))
