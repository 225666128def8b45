"""Follows one kind: finds its version, lists it, watches it, and starts over where the server says so."""

import logging
import random
import threading
import time
from typing import Any

from msgspec import Raw

from cpumodel.kinds.base import Kind
from dashboard.cluster.api import Api, ApiError
from dashboard.cluster.entries import Entry, entry_of, key_of, text_at, version_of
from dashboard.cluster.health import Health
from dashboard.cluster.index import Index
from dashboard.cluster.pages import head_of, parse_json
from dashboard.history.turns import taking_turns

logger = logging.getLogger(__name__)

PAGE_SIZE = 500
# A dead connection is silent. Short watches let it be noticed and replaced before it counts as an outage.
WATCH_SECONDS = 15
SILENT_SECONDS = 20
DISCOVERY_SECONDS = 10
_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.25, 4


class Feed:
    def __init__(
        self, kind: Kind, namespace: str | None, api: Api, index: Index, health: Health, stopping: threading.Event
    ) -> None:
        self._kind, self._namespace = kind, namespace
        self._api, self._index, self._health, self._stopping = api, index, health, stopping
        self._selector = {"fieldSelector": kind.field_selector} if kind.field_selector else {}
        self._path: str | None = None
        self._version: str | None = None  # Where to watch from.
        self._has_watched = False  # Since the last list.
        self._was_missing = False
        self._heard_at = time.monotonic()

    def run(self) -> None:
        pause = _SHORTEST_PAUSE
        while not self._stopping.is_set():
            started, least = time.monotonic(), 0.0
            try:
                least = self._follow()
            except ApiError as error:
                self._note(error)
                least = error.retry_after
            except Exception:
                logger.exception("following %s failed, and will be tried again", self._kind.plural)
                self._note(ApiError("the watcher failed; see its log", 410))
            if time.monotonic() - started > _LONGEST_PAUSE:
                pause = _SHORTEST_PAUSE
            # Also after a clean end, or a proxy that closes every watch at once would be asked without rest.
            self._stopping.wait(max(least, pause * random.uniform(0.5, 1)))
            pause = min(2 * pause, _LONGEST_PAUSE)

    def _follow(self) -> float:
        """Returns the least time to wait before the next call."""
        self._path = self._path or self._discover()
        if self._path is None:
            self._note_missing()
            return DISCOVERY_SECONDS
        self._was_missing = False
        is_fresh = self._version is None
        if self._version is None:
            self._version, self._has_watched = self._list(self._path), False
        self._watch(self._path, self._version, is_fresh)
        return 0

    def _discover(self) -> str | None:
        """Listing would not tell: without a rule for it, a kind is forbidden even where it does not exist."""
        kind, scope = self._kind, f"/namespaces/{self._namespace}" if self._namespace else ""
        for version in kind.versions:
            root = f"/apis/{kind.group}/{version}" if kind.group else f"/api/{version}"
            try:
                resources = self._api.get(root).get("resources")
            except ApiError as error:
                if error.status == 404 and kind.group:
                    continue
                # Anyone who is signed in may ask this, so a 403 is no matter of our roles.
                raise ApiError(str(error), retry_after=error.retry_after) from None
            if isinstance(resources, list) and any(text_at(one, "name") == kind.plural for one in resources):
                return f"{root}{scope}/{kind.plural}"
        if not kind.group:  # An empty list would say that every node is deleted.
            raise ApiError(f"it serves no {kind.plural}")
        return None

    def _note_missing(self) -> None:
        # A server that is starting may not serve its custom kinds yet, so objects go only when it says so twice.
        if self._was_missing or self._index.is_empty(self._kind.field):
            self._index.replace(self._kind.field, {})
            self._health.confirm()
            self._heard_at = time.monotonic()
        self._was_missing = True

    def _list(self, path: str) -> str:
        entries: dict[bytes, Entry] = {}
        position: dict[str, str] = {}
        while True:
            page = self._api.get_page(path, {**self._selector, "limit": PAGE_SIZE, **position})
            # Beside this work, a writer would wait for the GIL after each statement, with the store locked.
            with taking_turns():
                entries |= {key: entry for key, entry in map(self._listed, page.items) if entry}
            if not page.position:
                break
            position = {"continue": page.position}
            self._health.advance(time.monotonic())
        self._index.replace(self._kind.field, entries)
        self._heard_at = time.monotonic()
        return page.version

    def _listed(self, item: Raw) -> tuple[bytes, Entry | None]:
        if not self._index.is_empty(self._kind.field):  # Most of a second list is known, and need not be parsed.
            head = head_of(item)
            known = self._index.get(self._kind.field, key := key_of(head))
            if known and known.version and known.version == version_of(head):
                return key, known
        raw = parse_json(item)
        return (key := key_of(raw)), self._entry_of(key, raw)

    def _watch(self, path: str, version: str, is_fresh: bool) -> None:
        query = {"watch": "true", "resourceVersion": version, "allowWatchBookmarks": "true", **self._selector}
        with self._api.stream(path, {**query, "timeoutSeconds": WATCH_SECONDS}, SILENT_SECONDS) as events:
            self._has_watched = True
            if is_fresh:  # Not at the list already, which may be allowed where the watch is not.
                self._health.confirm()
            else:
                self._health.resume(time.monotonic())
            for event in events:
                if self._stopping.is_set():
                    return
                self._apply(text_at(event, "type"), event.get("object"))
                self._heard_at = time.monotonic()
        self._heard_at = time.monotonic()

    def _apply(self, change: str, raw: Any) -> None:
        if change == "ERROR":
            code = raw.get("code") if isinstance(raw, dict) else None
            # Whatever else ended it, only a new list is sure to be right.
            raise ApiError(f"a watch ended with status {code}", 429 if code == 429 else 410)
        if change in ("ADDED", "MODIFIED", "DELETED"):
            key = key_of(raw)
            self._index.put(self._kind.field, key, None if change == "DELETED" else self._entry_of(key, raw))
        self._version = version_of(raw) or self._version

    def _entry_of(self, key: bytes, raw: Any) -> Entry | None:
        return entry_of(self._kind, raw, self._index.get(self._kind.field, key))

    def _note(self, error: ApiError) -> None:
        now = time.monotonic()
        if error.status == 403:
            self._health.lose(now, forbidden_message(self._kind, self._namespace), is_forbidden=True)
            if self._version is None:
                self._path = None  # The kind may be removed while it is forbidden.
            return
        # Without the kind's name, so that one outage reads as one sentence.
        problem = f"the Kubernetes API cannot be read: {error}"
        self._health.lose(self._heard_at if error.is_timeout else now, problem)
        if error.status == 404:
            self._path = None
        # After a long outage, etcd may have been restored to a time before our version.
        if error.status in (404, 410, 504) or (self._has_watched and self._health.standing(now).problem):
            self._version = None


def forbidden_message(kind: Kind, namespace: str | None) -> str:
    role = f"a Role in the namespace {namespace}" if namespace else "a ClusterRole"
    rule = f'{{apiGroups: ["{kind.group}"], resources: ["{kind.plural}"], verbs: ["list", "watch"]}}'
    return f"the watcher is forbidden to read {kind.plural}; it needs {role} with the rule {rule}"
