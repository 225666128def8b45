"""The fleet's objects with their resource versions, and the recent changes to them."""

import threading
import time
from collections import defaultdict, deque
from collections.abc import Iterable
from itertools import takewhile
from typing import NamedTuple

from cpumodel.simulation.scene import RawObject

_Key = tuple[str, str, str, str]  # Kind, namespace, name and uid: random pod names collide in a large fleet.
_CHANGES_KEPT = 10_000


class Change(NamedTuple):
    version: int
    type: str
    object: RawObject


class GoneError(Exception):
    """The changes since that version are not known."""


class Catalog:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._objects: dict[_Key, RawObject] = {}
        self._by_source: dict[str, dict[_Key, RawObject]] = {}
        self._sources: dict[_Key, set[str]] = defaultdict(set)  # Several nodes share a profile.
        self._changes: deque[Change] = deque(maxlen=_CHANGES_KEPT)
        self._version = time.time_ns() // 1000  # Above any version of an earlier run.

    def update(self, source: str, objects: Iterable[RawObject]) -> None:
        """Replace the objects that one node contributes."""
        given = {_key_of(raw): raw for raw in objects}
        with self._changed:
            earlier, self._by_source[source] = self._by_source.get(source, {}), given
            for key in earlier.keys() - given.keys():
                self._sources[key].remove(source)
                if not self._sources[key]:
                    del self._sources[key]
                    self._record("DELETED", self._objects.pop(key))
            for key, raw in given.items():
                self._sources[key].add(source)
                if raw != earlier.get(key):
                    self._objects[key] = self._record("MODIFIED" if key in self._objects else "ADDED", raw)
            self._changed.notify_all()

    def snapshot(self, kind: str) -> tuple[int, list[RawObject]]:
        with self._changed:
            return self._version, [raw for key, raw in self._objects.items() if key[0] == kind]

    def changes_after(self, version: int, seconds: float) -> list[Change]:
        """Waits that long for the first."""
        with self._changed:
            self._changed.wait_for(lambda: self._version != version, seconds)
            if not self._version - len(self._changes) <= version <= self._version:
                raise GoneError
            return list(takewhile(lambda change: change.version > version, reversed(self._changes)))[::-1]

    def _record(self, change: str, raw: RawObject) -> RawObject:
        self._version += 1
        stamped = {**raw, "metadata": {**raw["metadata"], "resourceVersion": str(self._version)}}
        self._changes.append(Change(self._version, change, stamped))
        return stamped


def _key_of(raw: RawObject) -> _Key:
    metadata = raw["metadata"]
    return raw["kind"], metadata.get("namespace", ""), metadata["name"], metadata.get("uid", "")
