"""Batches news for the browsers, and tells agents when someone has their node open. It lives on the event loop."""

import asyncio
from collections import Counter
from collections.abc import Callable
from typing import Protocol

from cpumodel import wire
from cpumodel.moments import DAY, MINUTE
from dashboard import clock
from dashboard.live.news import News

_BATCH_SECONDS = 0.25

TellAgent = Callable[[wire.Watch], None]


class Listener(Protocol):
    def hear(self, news: News) -> None: ...

    def resync(self) -> None:
        """News may have been missed."""


class Hub:
    def __init__(self) -> None:
        self.latest = News()  # Each node's newest usage, for a browser that has just connected.
        self.listeners: set[Listener] = set()
        self.pass_on: Callable[[News], None] = lambda news: None  # To the other replicas.
        self._own, self._relayed = News(), News()
        self._epochs: dict[str, tuple[int, int]] = {}  # Of each node's last summary, and when that came.
        self._viewers: Counter[str] = Counter()
        self._watched_elsewhere: set[str] = set()
        self._agents: dict[str, TellAgent] = {}
        self._tidied_at = 0

    @property
    def watched_here(self) -> set[str]:
        return set(self._viewers)

    def publish(self, news: News) -> None:
        self._own.merge(self._without_overtaken(news))

    def publish_usage(self, node: str, at: int, percent: bytes) -> None:
        if node in self._agents:
            self._own.add_usage(node, at, percent)

    def publish_relayed(self, news: News) -> None:
        self._relayed.merge(self._without_overtaken(news))

    def resync(self) -> None:
        for listener in self.listeners:
            listener.resync()

    async def broadcast_forever(self) -> None:
        while True:
            await asyncio.sleep(_BATCH_SECONDS)
            self.broadcast()

    def broadcast(self) -> None:
        self.pass_on(self._own)
        news = self._without_overtaken(self._relayed)
        news.merge(self._without_overtaken(self._own))
        self._own, self._relayed = News(), News()
        if news:
            self.latest.merge(News(usage=news.usage))
            for listener in self.listeners:
                listener.hear(news)
        self._tidy(clock.now())

    def attach_agent(self, node: str, tell: TellAgent) -> None:
        self._agents[node] = tell
        if self._is_watched(node):
            tell(wire.Watch(live=True))

    def detach_agent(self, node: str, tell: TellAgent) -> None:
        if self._agents.get(node) == tell:
            del self._agents[node]

    def count_viewer(self, node: str, change: int) -> None:
        if wire.NODE_NAME.match(node):
            was_watched = self._is_watched(node)
            self._viewers += Counter({node: change})
            if self._is_watched(node) != was_watched:
                self._tell(node)

    def set_watched_elsewhere(self, nodes: set[str]) -> None:
        changed, self._watched_elsewhere = nodes ^ self._watched_elsewhere, nodes
        for node in changed - self._viewers.keys():
            self._tell(node)

    def _is_watched(self, node: str) -> bool:
        return node in self._viewers or node in self._watched_elsewhere

    def _tell(self, node: str) -> None:
        if node in self._agents:
            self._agents[node](wire.Watch(self._is_watched(node)))

    def _without_overtaken(self, news: News) -> News:
        now = clock.now()
        for node, epoch in list(news.epochs.items()):
            if node in self._epochs and epoch < self._epochs[node][0]:
                news.summaries.pop(node, None)
                del news.epochs[node]
            else:
                self._epochs[node] = (epoch, now)
        return news

    def _tidy(self, now: int) -> None:
        if not 0 <= now - self._tidied_at < MINUTE:
            self._tidied_at = now
            self._epochs = {node: last for node, last in self._epochs.items() if now - last[1] < MINUTE}
            self.latest.usage = {node: last for node, last in self.latest.usage.items() if now - last[0] < DAY}
