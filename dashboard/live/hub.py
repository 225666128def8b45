"""Batches news for the browsers, and tells agents when someone has their node open. It lives on the event loop."""

import asyncio
from collections import Counter
from collections.abc import Callable
from typing import Protocol

from cpumodel import wire
from cpumodel.moments import DAY, MINUTE
from dashboard import clock
from dashboard.live.news import News
from dashboard.live.roster import Roster

_BATCH_SECONDS = 0.15

TellAgent = Callable[[wire.Watch], None]


class Listener(Protocol):
    def hear(self, news: News) -> None: ...

    def resync(self) -> None:
        """News may have been missed."""


class Hub:
    def __init__(self) -> None:
        self.latest = News()  # Each node's newest usage, for a browser that has just connected.
        self.roster = Roster(self._tell_listeners)
        self.listeners: set[Listener] = set()
        self.pass_on: Callable[[News], None] = lambda news: None  # To the other replicas.
        self._batch = News()
        self._epochs: dict[str, tuple[int, int]] = {}  # Of each node's last summary, and when that came.
        self._viewers: Counter[str] = Counter()
        self._watched_elsewhere: set[str] = set()
        self._agents: dict[str, TellAgent] = {}
        self._tidied_at = 0

    @property
    def watched_here(self) -> set[str]:
        return set(self._viewers)

    def publish(self, news: News) -> None:
        if self._without_overtaken(news):
            self._batch.merge(news)
            self.pass_on(news)

    def publish_usage(self, node: str, at: int, percent: bytes) -> None:
        if node in self._agents:
            self.publish(News(usage={node: (at, percent)}))

    def publish_relayed(self, news: News) -> None:
        self._batch.merge(self._without_overtaken(news))

    def resync(self) -> None:
        self.roster.doubt()
        for listener in self.listeners:
            listener.resync()

    async def broadcast_forever(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self.roster.check_forever())
            while True:
                await asyncio.sleep(_BATCH_SECONDS)
                self.broadcast()

    def broadcast(self) -> None:
        news, self._batch = self._batch, News()
        if news:
            self.latest.merge(News(usage=news.usage))
            self.roster.take(news.summaries)
            self._tell_listeners(news)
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

    def _tell_listeners(self, news: News) -> None:
        for listener in self.listeners:
            listener.hear(news)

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
