"""The cluster's trimmed objects, by kind and by node, so that a change costs only the nodes that it touches."""

import logging
import threading
from collections import defaultdict

from cpumodel.kinds.base import EVERY_NODE
from cpumodel.objects import KINDS
from dashboard.cluster.entries import Entry

logger = logging.getLogger(__name__)


class Index:
    """Each field has one writer, its feed."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._entries: dict[str, dict[bytes, Entry]] = {kind.field: {} for kind in KINDS}
        self._by_node: dict[str, dict[str, dict[bytes, Entry]]] = {kind.field: defaultdict(dict) for kind in KINDS}
        self._touched: set[str] = set()

    def get(self, field: str, key: bytes) -> Entry | None:
        return self._entries[field].get(key)

    def is_empty(self, field: str) -> bool:
        return not self._entries[field]

    def put(self, field: str, key: bytes, entry: Entry | None) -> None:
        """`None` removes it."""
        with self._lock:
            self._put(field, key, entry)

    def replace(self, field: str, entries: dict[bytes, Entry]) -> None:
        """All at once, so that no reader sees half of a list."""
        with self._lock:
            for key in [key for key in self._entries[field] if key not in entries]:
                self._put(field, key, None)
            for key, entry in entries.items():
                self._put(field, key, entry)

    def take_touched(self) -> set[str]:
        """The nodes whose objects changed since the last call. `EVERY_NODE` may be among them."""
        with self._lock:
            touched, self._touched = self._touched, set()
        return touched

    def node_names(self) -> set[str]:
        """Those with a Node object, even a malformed one."""
        with self._lock:
            return self._by_node["nodes"].keys() - {EVERY_NODE}

    def of_node(self, name: str) -> dict[str, list[Entry]]:
        with self._lock:
            return {
                field: list({**by_node.get(EVERY_NODE, {}), **by_node.get(name, {})}.values())
                for field, by_node in self._by_node.items()
            }

    def _put(self, field: str, key: bytes, entry: Entry | None) -> None:
        by_node, earlier = self._by_node[field], self._entries[field].get(key)
        if entry is earlier:
            return
        if earlier:
            del self._entries[field][key]
            for node in earlier.nodes:
                del by_node[node][key]
                if not by_node[node]:
                    del by_node[node]
        if entry:
            self._entries[field][key] = entry
            for node in entry.nodes:
                by_node[node][key] = entry
        if entry and earlier and (entry.packed, entry.problem) == (earlier.packed, earlier.problem):
            return  # Most updates are to fields that are not kept.
        self._touched.update(entry.nodes if entry else (), earlier.nodes if earlier else ())
        if entry and entry.problem:
            logger.warning("skipped %s", entry.problem)
