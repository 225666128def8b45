"""Which of the store's nodes the watcher speaks for, and which of them are deleted."""

from dashboard.history.models import Node, ObjectsVersion
from dashboard.history.versions import objects_in


class Roster:
    def __init__(self) -> None:
        # A simulated node has its objects from a demo or another simulator, until this API shows it.
        known = Node.objects.filter(objects_at__gt=0, simulated=False, is_deleted=False)
        self.names = set(known.values_list("name", flat=True))
        self._had_node: dict[str, bool] = {}
        self._deleted: set[str] = set()
        self._stored_at = _times_of_objects()

    def rewritten(self) -> set[str]:
        """The nodes for which anyone has stored objects since the last call."""
        earlier, self._stored_at = self._stored_at, _times_of_objects()
        return {name for name in self.names if self._stored_at.get(name) != earlier.get(name)}

    def is_deleted(self, name: str, has_node: bool | None) -> bool | None:
        """`has_node` is `None` while Nodes are unavailable. The answer is `None` for a node to leave alone."""
        if has_node:
            self.names.add(name)
            self._had_node[name] = True
            self._deleted.discard(name)
        elif name in self.names:
            if name not in self._had_node:
                self._recall(name)
            if has_node is False and self._had_node[name]:
                self._deleted.add(name)
        elif name not in self._deleted:
            return None
        return name in self._deleted

    def retire(self, name: str) -> None:
        """Its deletion is stored. From now on only its own objects concern it, not the cluster's outages."""
        self.names.discard(name)

    def _recall(self, name: str) -> None:
        """From the newest stored version that can tell. Those of an outage cannot."""
        rows = ObjectsVersion.objects.filter(node__name=name).order_by("-at")
        versions = map(objects_in, rows.iterator(chunk_size=4))
        telling = next((objects for objects in versions if objects.nodes or objects.is_deleted), None)
        self._had_node[name] = telling is not None
        if telling and telling.is_deleted:
            self._deleted.add(name)


def _times_of_objects() -> dict[str, int]:
    return dict(Node.objects.values_list("name", "objects_at"))
