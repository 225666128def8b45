"""This replica's row in the store, and what it makes of the others'."""

import os
from itertools import starmap
from typing import NamedTuple

from django.db.models import F

from cpumodel.moments import MINUTE, SECOND
from cpumodel.timeline import GAP_MS
from dashboard.history import sql
from dashboard.history.locks import locked, short_transaction
from dashboard.history.models import Node, Replica

BEAT_MS = 2 * SECOND
LOST_MS = 30 * SECOND  # With the 30 s of grace that follow, longer than an agent takes to notice a dead socket.
_BEATING_MS = 3 * BEAT_MS
_LONGEST_LAG_MS = 2 * MINUTE
_BALLAST_BYTES = 2**20
_SIGNS = "alive_at listening_since caught_up_to busy_at"
_ORPHANING = """SELECT DISTINCT replica FROM history_node
    WHERE replica <> '' AND replica NOT IN (SELECT name FROM history_replica)"""


class _Peer(NamedTuple):
    """`changed_at` is on this replica's clock, so that a peer with a wrong one is not taken for dead."""

    row: Replica
    changed_at: int


class Replicas:
    def __init__(self, name: str, now: int) -> None:
        self.name = name
        self.listening_since = now
        self.busy_at = 0
        self._peers: dict[str, _Peer] = {}
        self._beat_at = now
        _release(name, now)  # What an earlier start, or this one before a failure, left behind.
        self._write(now, now)

    def beat(self, now: int, caught_up_to: int) -> None:
        if not 0 <= now - self._beat_at < BEAT_MS:
            self._write(now, caught_up_to)

    def leave(self, now: int) -> None:
        _release(self.name, now)
        Replica.objects.filter(name=self.name).delete()

    def beating(self) -> set[str]:
        """The other replicas that are at work."""
        return {name for name, peer in self._peers.items() if self._beat_at - peer.changed_at <= _BEATING_MS}

    @property
    def is_keeper(self) -> bool:
        """The one that has listened longest looks after nodes without a socket. Two at once would only waste work."""
        ranks = [(self._peers[name].row.listening_since, name) for name in self.beating()]
        return all((self.listening_since, self.name) < rank for rank in ranks)

    @property
    def all_listening_since(self) -> int:
        """An agent that any replica turned away was told to wait for up to 30 s."""
        busy_at = max([self.busy_at, *(peer.row.busy_at for peer in self._peers.values())])
        return max(self.listening_since, busy_at + GAP_MS if busy_at <= self._beat_at + GAP_MS else 0)

    def all_caught_up_to(self, own: int) -> int:
        """The hello of a node without a socket may be waiting in any replica's queue."""
        return max(own - _LONGEST_LAG_MS, min([own, *(peer.row.caught_up_to for peer in self._peers.values())]))

    def is_one_ahead_of(self, moment: int) -> bool:
        return Replica.objects.exclude(name=self.name).filter(alive_at__gt=moment).exists()

    def _write(self, now: int, caught_up_to: int) -> None:
        row = (self.name, now, self.listening_since, caught_up_to, self.busy_at, b"")
        sql.insert(Replica, f"name {_SIGNS} ballast", [row], sql.replacing("name", f"{_SIGNS} ballast"))
        self._beat_at = now
        others = sql.fetch(
            f"SELECT name, {_SIGNS.replace(' ', ', ')} FROM history_replica WHERE name <> %s", [self.name]
        )
        self._peers = {row.name: self._seen(row, now) for row in starmap(Replica, others)}
        for name, peer in list(self._peers.items()):
            # While this replica could not reach the store, the other probably could not either.
            if now - max(peer.changed_at, self.listening_since) > LOST_MS:
                Replica.objects.filter(name=name, alive_at=peer.row.alive_at).delete()
                del self._peers[name]
        for (name,) in sql.fetch(_ORPHANING):
            _release(name, now)

    def _seen(self, row: Replica, now: int) -> _Peer:
        before = self._peers.get(row.name)
        return _Peer(row, min(now, before.changed_at) if before and before.row.alive_at == row.alive_at else now)


def try_the_disk(name: str, now: int) -> None:
    """A full disk still takes a row that is rewritten in place. The next beat empties this one."""
    Replica(name, now, now, now, ballast=os.urandom(_BALLAST_BYTES)).save()


def _release(replica: str, now: int) -> None:
    """The nodes' agents are not to blame, so their time to come back starts now."""
    nodes = Node.objects.filter(replica=replica)
    if nodes.exists():
        with short_transaction():
            ids = list(locked(nodes).values_list("pk", flat=True))
            Node.objects.filter(pk__in=ids).update(replica="", epoch=F("epoch") + 1, awaited_since=now)
