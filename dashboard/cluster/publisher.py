"""Stores the index node by node, and says in the store that it is current."""

import time
from collections.abc import Mapping
from itertools import islice

from django.db import connection

from cpumodel.kinds.base import EVERY_NODE
from cpumodel.objects import ClusterObjects
from cpumodel.wire import NODE_NAME
from dashboard import clock
from dashboard.cluster.availability import ESSENTIAL, Availability
from dashboard.cluster.entries import objects_to_store
from dashboard.cluster.health import Health, Standing
from dashboard.cluster.index import Index
from dashboard.cluster.lease import Lease, LeaseLostError
from dashboard.cluster.roster import Roster
from dashboard.history.locks import short_transaction
from dashboard.history.models import WatchStatus
from dashboard.history.objects import store_objects

BEAT_MS = 5000
_NODES_PER_BATCH = 25
_LOCK_SECONDS = 0.1
_MOST_SKIPPED = 20


class Publisher:
    def __init__(self, index: Index, healths: Mapping[str, Health], outage_seconds: float) -> None:
        self._index, self._healths, self._outage_seconds = index, healths, outage_seconds
        self.lease = Lease()
        self._roster: Roster | None = None  # Until the first lists are in, and while another watcher has the lease.
        self._essentials_at: float | None = None
        self._availability = Availability()
        self._unavailable: dict[str, str] = {}
        # Queues, oldest first. A pod's change does not wait behind a pass over the whole cluster.
        self._changed: dict[str, None] = {}
        self._pass: dict[str, None] = {}
        self._beat_at = self._looked_at = self._listing_at = 0
        self._has_status = True
        self._looks_owed = 0

    def step(self) -> bool:
        """Stores one batch, and returns whether more are waiting. After an error, the same batch waits."""
        now = time.monotonic()
        standings = {field: health.standing(now) for field, health in self._healths.items()}
        self._availability.log(standings)
        if any(standing.is_listing for standing in standings.values()):
            self._note_listing()
        if self._roster is None and not self._has_first_lists(standings, now):
            return False
        is_current = all(standings[field].is_current for field in ESSENTIAL)
        if not self.lease.hold(clock.now(), is_current):
            self._roster = None
            self._index.take_touched()  # Taking over begins with a whole pass.
            return False
        if self._roster is None:
            self._roster = Roster()
            self._start_pass(self._roster)
        unavailable = self._availability.unavailable(standings, now)
        touched = self._index.take_touched()
        self._changed.update(dict.fromkeys(touched - {EVERY_NODE}))
        if EVERY_NODE in touched or unavailable != self._unavailable:
            self._unavailable = unavailable
            self._start_pass(self._roster)
        if is_current:
            self._beat(self._roster)
        else:
            self._restore_reasons(self._roster)
        try:
            self._store_batch(self._roster)
        except LeaseLostError:
            self._roster = None
        return bool(self._changed or self._pass)

    def _has_first_lists(self, standings: Mapping[str, Standing], now: float) -> bool:
        """A lesser kind that keeps failing holds the others back only as long as an outage would."""
        if not all(standings[field].has_first_answer for field in ESSENTIAL):
            return False
        self._essentials_at = self._essentials_at or now
        is_overdue = now - self._essentials_at > self._outage_seconds
        return all(one.has_first_answer or (is_overdue and one.problem) for one in standings.values())

    def _start_pass(self, roster: Roster) -> None:
        self._pass.update(dict.fromkeys(roster.names | self._index.node_names()))

    def _beat(self, roster: Roster) -> None:
        now = clock.now()
        if 0 <= now - self._beat_at < BEAT_MS:
            return
        with short_transaction():
            WatchStatus.objects.update_or_create(pk=1, defaults={"current_at": now})
        if not 0 <= now - self._beat_at < 2 * BEAT_MS:
            # The dashboard may have marked the objects unavailable, and may be doing so still: hence two.
            self._looks_owed = 2
        self._beat_at, self._has_status = now, True
        if self._looks_owed:
            self._pass.update(dict.fromkeys(roster.rewritten()))
            self._looks_owed -= 1

    def _note_listing(self) -> None:
        """Otherwise the dashboard would take a long list for a stopped watcher, and say so on every node."""
        now = clock.now()
        if not 0 <= now - self._listing_at < BEAT_MS:
            with short_transaction():
                WatchStatus.objects.update(listing_at=now)
            self._listing_at = now

    def _restore_reasons(self, roster: Roster) -> None:
        """The dashboard takes an old status for a stopped watcher, says so on every node, and deletes the status.

        That would hide the true cause, such as the rule that a forbidden kind needs.
        """
        now = clock.now()
        if self._has_status and not 0 <= now - self._looked_at < BEAT_MS:
            self._looked_at, self._has_status = now, WatchStatus.objects.exists()
            if not self._has_status:
                self._start_pass(roster)

    def _store_batch(self, roster: Roster) -> None:
        names = dict.fromkeys([*islice(self._changed, _NODES_PER_BATCH), *islice(self._pass, _NODES_PER_BATCH)])
        batch = {name: objects for name in names if (objects := self._objects_of(name, roster))}
        # SQLite pays for each commit. On PostgreSQL, holding several nodes' rows would deadlock with the writer.
        parts = [batch] if batch and connection.vendor == "sqlite" else [dict([one]) for one in batch.items()]
        stored = [name for part in parts for name in self._store_together(part)]
        for name in [*stored, *names.keys() - batch.keys()]:
            self._changed.pop(name, None)
            self._pass.pop(name, None)
            if name in batch and batch[name].is_deleted:
                roster.retire(name)

    def _store_together(self, batch: Mapping[str, ClusterObjects]) -> list[str]:
        """Returns the nodes that it got to before it had kept the other writers waiting for too long."""
        are_new: dict[str, bool] = {}
        with short_transaction():
            end = time.monotonic() + _LOCK_SECONDS
            for name, objects in batch.items():
                are_new[name] = store_objects(name, objects, clock.now())
                if time.monotonic() > end:
                    break
            if any(are_new.values()):
                self.lease.check()
        return list(are_new)

    def _objects_of(self, name: str, roster: Roster) -> ClusterObjects | None:
        if not NODE_NAME.match(name):
            return None
        known = {field: found for field, found in self._index.of_node(name).items() if field not in self._unavailable}
        has_node = any(name in entry.nodes for entry in known["nodes"]) if "nodes" in known else None
        is_deleted = roster.is_deleted(name, has_node)
        if is_deleted is None:
            return None
        return objects_to_store(
            known,
            unavailable=self._unavailable,
            skipped=sorted(e.problem for entries in known.values() for e in entries if e.problem)[:_MOST_SKIPPED],
            is_deleted=is_deleted,
        )
