"""Who may write a node's history, and whether what this replica remembers of it still holds."""

from collections.abc import Collection, Container
from typing import NamedTuple

from cpumodel.moments import MINUTE
from dashboard.history.locks import locked
from dashboard.history.models import Node
from dashboard.history.recorder import NodeRecorder


class Hold(NamedTuple):
    """A node's row while it is locked. `replica` is empty for a node without a socket."""

    node_id: int
    epoch: int
    replica: str


class Holdings:
    """A recorder mirrors the store, so it is good only while the node's epoch is the one that it knows."""

    def __init__(self) -> None:
        self.locked: dict[str, Hold] = {}
        self._recorders: dict[str, NodeRecorder] = {}
        self._used: set[str] = set()
        self._tidied_at = 0

    def lock(self, names: Collection[str], wait: bool = True) -> None:
        rows = locked(Node.objects.filter(name__in=names), wait).values_list("name", "pk", "epoch", "replica")
        self.locked.update({name: Hold(*hold) for name, *hold in rows})  # type: ignore[arg-type]

    def recorder(self, name: str) -> NodeRecorder:
        """Of a node that is locked."""
        hold, known = self.locked[name], self._recorders.get(name)
        if known is None or (known.node.pk, known.node.epoch) != (hold.node_id, hold.epoch):
            known = self._recorders[name] = NodeRecorder(Node.objects.get(pk=hold.node_id))
        self._used.add(name)
        return known

    def hand_to(self, name: str, replica: str) -> Hold:
        """Begin a new epoch, which fences off every other socket and recorder of the node."""
        before = self.locked[name]
        hold = self.locked[name] = Hold(before.node_id, before.epoch + 1, replica)
        Node.objects.filter(pk=hold.node_id).update(epoch=hold.epoch, replica=replica)
        if (known := self._recorders.get(name)) and known.node.epoch == before.epoch:
            known.node.epoch, known.node.replica = hold.epoch, replica
        return hold

    def next_due(self, name: str) -> int | None:
        return self._recorders[name].next_due if name in self._recorders else None

    def forget(self, name: str) -> None:
        self._recorders.pop(name, None)

    def tidy(self, now: int, linked: Container[str]) -> None:
        """Drop the recorders that have had no socket and no work for a minute."""
        if not 0 <= now - self._tidied_at < MINUTE:
            self._recorders = {n: r for n, r in self._recorders.items() if n in self._used or n in linked}
            self._used, self._tidied_at = set(), now
