"""Who may write a node's history, and whether what this replica remembers of it still holds."""

from collections.abc import Collection, Container
from itertools import takewhile
from typing import NamedTuple

from cpumodel.moments import MINUTE, SECOND
from dashboard.history import sql
from dashboard.history.locks import locking
from dashboard.history.models import Node
from dashboard.history.recorder import NodeRecorder, save_heard

# A timeline takes twenty times the memory of a node at rest. It is kept for the rest of a pod change's few steps.
_AWAKE_MS = 20 * SECOND
_MOST_AWAKE = 400


class Hold(NamedTuple):
    """A node's row while it is locked. `replica` is empty for a node without a socket."""

    node_id: int
    epoch: int
    replica: str


class Holdings:
    """A recorder mirrors the store, so it is good only while the node's epoch is the one that it knows."""

    def __init__(self) -> None:
        self.locked: dict[str, Hold] = {}
        self._unsaved: set[str] = set()  # Heard from since the last `save_heard`.
        self._recorders: dict[str, NodeRecorder] = {}
        self._socket_epochs: dict[str, int] = {}  # Those in which this replica was given the node's socket.
        self._lately_used: dict[str, int] = {}  # And when, oldest first. Only these have their timeline in memory.
        self._settling: set[str] = set()  # Those that may have a pending finding.
        self._used: set[str] = set()
        self._now = self._tidied_at = 0

    def lock(self, names: Collection[str], wait: bool = True) -> None:
        if names:
            query = f"SELECT name, id, epoch, replica FROM history_node WHERE name IN {sql.marks(names)}"
            self.locked.update({name: Hold(*hold) for name, *hold in sql.fetch(query + locking(wait), list(names))})

    def recorder(self, name: str) -> NodeRecorder:
        """Of a node that is locked."""
        recorder = self._current(name)
        if recorder is None:
            recorder = self._recorders[name] = NodeRecorder(Node.objects.get(pk=self.locked[name].node_id))
        self._used.add(name)
        self._settling.add(name)
        self._skip_last_if_asleep()
        self._lately_used.pop(name, None)
        self._lately_used[name] = self._now
        if len(self._lately_used) > _MOST_AWAKE:
            self._rest(next(iter(self._lately_used)))
        return recorder

    def hear(self, name: str, at: int) -> bool:
        """A message without a report, noted in memory alone. False if it must go to the node's recorder instead."""
        recorder = self._recorders.get(name)
        if recorder is None or recorder.node.epoch != self._socket_epochs.get(name) or not recorder.hear(at):
            return False
        self._unsaved.add(name)
        return True

    def save_heard(self) -> None:
        """In the transaction in which they were heard. Nothing is saved of a node that has changed hands."""
        names, self._unsaved = self._unsaved, set()
        own = {n: one for n in names if (one := self._current(n)) and one.node.epoch == self._socket_epochs.get(n)}
        save_heard(own.values())

    def digest(self, name: str) -> bytes | None:
        """That of the node's newest state, if it is in memory."""
        return self._recorders[name].digest if name in self._recorders else None

    def hand_to(self, name: str, replica: str) -> Hold:
        """Begin a new epoch, which fences off every other socket and recorder of the node."""
        before, known = self.locked[name], self._current(name)
        hold = self.locked[name] = Hold(before.node_id, before.epoch + 1, replica)
        update = "UPDATE history_node SET epoch = %s, replica = %s WHERE id = %s"
        sql.execute(update, [hold.epoch, replica, hold.node_id])
        if known:
            save_heard([known])
            known.node.epoch, known.node.replica = hold.epoch, replica
        if replica:
            self._socket_epochs[name] = hold.epoch
            self._unsaved.discard(name)
        return hold

    def due(self, now: int) -> list[tuple[str, int]]:
        """The nodes on which a finding would open with the next message, and since when."""
        known = {name: self._recorders[name].derivation.next_due for name in self._settling if name in self._recorders}
        pending = {name: due for name, due in known.items() if due is not None}
        self._settling = set(pending)
        return [(name, due) for name, due in pending.items() if due <= now]

    def forget(self, name: str) -> None:
        self._recorders.pop(name, None)
        self._unsaved.discard(name)

    def tidy(self, now: int, linked: Container[str]) -> None:
        """Let quiet nodes rest, and drop the recorders that have had no socket and no work for a minute."""
        self._now = now
        for name, _ in list(takewhile(lambda used: not 0 <= now - used[1] < _AWAKE_MS, self._lately_used.items())):
            self._rest(name)
        if not 0 <= now - self._tidied_at < MINUTE:
            self._recorders = {n: r for n, r in self._recorders.items() if n in self._used or n in linked}
            self._socket_epochs = {name: epoch for name, epoch in self._socket_epochs.items() if name in linked}
            self._used, self._tidied_at = set(), now

    def _current(self, name: str) -> NodeRecorder | None:
        hold, known = self.locked.get(name), self._recorders.get(name)
        return known if hold and known and (known.node.pk, known.node.epoch) == (hold.node_id, hold.epoch) else None

    def _skip_last_if_asleep(self) -> None:
        """A fleet that only reconnects must not put the changing nodes to rest."""
        last = self._recorders.get(next(reversed(self._lately_used), ""))
        if last and not last.derivation.is_awake:
            self._lately_used.popitem()

    def _rest(self, name: str) -> None:
        del self._lately_used[name]
        if name in self._recorders:
            self._recorders[name].derivation.rest()
