"""Each kind of subscription: what it has yet to send, and its frames. docs/live-feed.md describes them."""

import asyncio
from collections.abc import Iterable

from channels.db import database_sync_to_async
from msgspec import Raw

from cpumodel.document import TrackedNode
from cpumodel.tenants.nodes import node_for
from cpumodel.tenants.tenant import Tenant
from dashboard.history.documents import current_document, reporting_node
from dashboard.live.hub import Hub
from dashboard.live.loads import loads_of
from dashboard.live.matches import Match, matches_in
from dashboard.live.news import News
from dashboard.live.outlines import Entry, Shared, entry_for
from dashboard.live.owed import Owed
from dashboard.live.subscriptions import OfMap, OfNode, Subscription

Frame = dict[str, object]


class NodeFollower:
    def __init__(self, name: str, hub: Hub, tenant: Tenant | None) -> None:
        self.name, self._hub, self._tenant = name, hub, tenant
        self.resync()

    def hear(self, news: News) -> bool:
        """Whether there is something to send."""
        self._owes_document |= self.name in news.summaries or self.name in news.documents
        self._owes_usage |= self.name in news.usage
        return self._owes_document or self._owes_usage

    def resync(self) -> None:
        self.has_backlog = self._owes_document = self._owes_usage = True

    async def next_frame(self) -> Frame | None:
        owes_document, owes_usage = self._owes_document, self._owes_usage
        self.has_backlog = self._owes_document = self._owes_usage = False
        if not (owes_document or owes_usage):
            return None
        frame: Frame = {"type": "node", "name": self.name}
        if owes_document:
            frame["node"] = await database_sync_to_async(self._document)()
        loads = await loads_of([self.name] if owes_usage else [], self._hub.latest.usage, self._tenant)
        return {**frame, "usage": {name: load.usage for name, load in loads.items()}}

    def _document(self) -> TrackedNode | None:
        node = reporting_node(self.name)
        document = current_document(node) if node else None
        return node_for(self._tenant, document) if self._tenant and document else document


class FleetFollower:
    """A snapshot is no more than owing every node."""

    def __init__(self, hub: Hub, tenant: Tenant | None) -> None:
        self._hub, self._tenant = hub, tenant
        self._nodes, self._loads = Owed(), Owed()
        self._owed = [self._nodes, self._loads]
        self._has_begun = False

    @property
    def has_backlog(self) -> bool:
        return not self._has_begun or any(owed.backlog for owed in self._owed)

    def hear(self, news: News) -> bool:
        if self._has_begun:
            self._nodes.note(news.summaries)
            self._loads.note(news.usage)
        return any(self._owed)

    def resync(self) -> None:
        """The roster reads the store for the next frame, and tells what it finds."""

    async def next_frame(self) -> Frame | None:
        await self._hub.roster.settle()
        is_first, self._has_begun = not self._has_begun, True
        if is_first:
            self._owe_everything()
        elif not any(self._owed):
            return None
        names = self._nodes.take()
        entries = await self._entries(names)
        content = await self._content(entries)
        return {**content, "snapshot": is_first, "more": self.has_backlog, "gone": sorted(names - entries.keys())}

    def _owe_everything(self) -> None:
        self._nodes.backlog.update(self._hub.roster.entries)
        self._loads.backlog.update(self._hub.roster.entries)

    async def _content(self, entries: dict[str, Entry]) -> Frame:
        loads = await loads_of(self._loads.take(), self._hub.latest.usage, self._tenant)
        return {
            "type": "fleet",
            "nodes": [Raw(entry.summary) for entry in entries.values()],
            "usage": {name: load.usage for name, load in loads.items()},
        }

    async def _entries(self, names: Iterable[str]) -> dict[str, Entry]:
        roster, tenant = self._hub.roster.entries, self._tenant
        whole = {name: roster[name] for name in sorted(names) if name in roster}
        if tenant is None or not whole:
            return whole
        return await asyncio.to_thread(lambda: {name: entry_for(tenant, entry) for name, entry in whole.items()})


class MapFollower(FleetFollower):
    """An outline and the mean load of every node, and more of what the client is looking at."""

    def __init__(self, view: OfMap, hub: Hub, tenant: Tenant | None) -> None:
        super().__init__(hub, tenant)
        self._details, self._searched = Owed(), Owed()
        self._owed += [self._details, self._searched]
        self._shared: set[str] = set()
        self._view = view

    def look(self, view: OfMap) -> None:
        before, self._view = self._view, view
        self._details.backlog.update(view.detail - before.detail)
        if view.levels and not before.levels:
            self._loads.backlog.update(self._hub.roster.entries)
        if view.search != before.search:
            self._searched.backlog = set(self._hub.roster.entries if view.search else ())

    def hear(self, news: News) -> bool:
        if self._view.search:
            self._searched.note(news.summaries)
        return super().hear(news)

    def _owe_everything(self) -> None:
        super()._owe_everything()
        view, self._view = self._view, OfMap()
        self.look(view)

    async def _content(self, entries: dict[str, Entry]) -> Frame:
        view, new_in_detail = self._view, self._details.take()
        matches = self._matches(view.search)
        details = {name: entries[name] for name in view.detail & entries.keys()}
        details |= await self._entries(new_in_detail - details.keys())
        loads = await loads_of(self._loads.take() | new_in_detail, self._hub.latest.usage, self._tenant)
        return {
            "type": "map",
            "shapes": self._unsent(entry.shape for entry in entries.values()),
            "label_sets": self._unsent(entry.labels for entry in entries.values()),
            "outlines": [entry.outline for entry in entries.values()],
            "load": {name: load.mean for name, load in loads.items()},
            "levels": {name: load.levels for name, load in loads.items()} if view.levels else {},
            "nodes": [Raw(entry.summary) for entry in details.values()],
            "usage": {name: loads[name].usage for name in view.detail & loads.keys()},
            "search": view.search,
            "matches": matches,
        }

    def _matches(self, words: tuple[str, ...]) -> dict[str, dict[str, Match]]:
        roster = self._hub.roster.entries
        names = self._searched.take()
        return {name: matches_in(roster[name].summary, words, self._tenant) for name in names if name in roster}

    def _unsent(self, parts: Iterable[Shared | None]) -> dict[str, Raw]:
        unsent = {part.id: part.json for part in parts if part and part.id not in self._shared}
        self._shared.update(unsent)
        return unsent


Follower = NodeFollower | FleetFollower


def follower_of(subscription: Subscription, hub: Hub, tenant: Tenant | None) -> Follower:
    if isinstance(subscription, OfNode):
        return NodeFollower(subscription.name, hub, tenant)
    return MapFollower(subscription, hub, tenant) if isinstance(subscription, OfMap) else FleetFollower(hub, tenant)
