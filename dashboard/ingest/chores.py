"""The work that no message prompts: silent nodes, nodes without an agent, and new cluster objects.

A replica does it for the nodes whose socket it has, and the keeper also for those without one.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from cpumodel.moments import SECOND
from cpumodel.objects import LONGEST_LIST_SECONDS, UNWATCHED
from cpumodel.timeline import GAP_MS
from dashboard.history import sql
from dashboard.history.models import WatchStatus
from dashboard.history.objects import store_objects
from dashboard.history.recorder import NodeRecorder, Sighting
from dashboard.history.reports import NO_AGENT
from dashboard.ingest.links import Link
from dashboard.ingest.replicas import Replicas

_VOUCH_EVERY_MS = 15 * SECOND
_WATCHER_GONE_MS = 60 * SECOND
_LONGEST_LIST_MS = LONGEST_LIST_SECONDS * SECOND
_REFILL_MS = 2 * SECOND  # A socket that was held back has queued its next message by then.
_SHARE = 20  # Nodes that are judged in about a tenth of a second, for which a state may have to wait.

_UNJOINED = "objects_at > joined_at AND replica IN (%s, %s)"
_WATCHED = "objects_at > 0 AND NOT is_deleted"
_ABSENT = """replica = %s AND has_overview AND NOT is_silent
    AND heard_at NOT BETWEEN %s AND %s AND awaited_since NOT BETWEEN %s AND %s"""

# Returns whether the node's document changed. The node is chosen before it is locked, so each looks again.
Chore = Callable[[NodeRecorder], bool]


class _Pass:
    """Goes through the nodes that meet a condition, a share at a time. One whose chore fails holds up no other."""

    def __init__(self, condition: str, shares: int = 1) -> None:
        self.last_id = 0
        self._share = shares * _SHARE
        self._query = f"SELECT id, name FROM history_node WHERE {condition} AND id > %s ORDER BY id LIMIT %s"

    def next_share(self, *values: object) -> list[str]:
        rows = sql.fetch(self._query, [*values, self.last_id, self._share])
        self.last_id = rows[-1][0] if len(rows) == self._share else 0
        return [name for _, name in rows]


class Chores:
    def __init__(self, replicas: Replicas, links: Mapping[str, Link]) -> None:
        self.has_more = False  # Than was last given, so that the next tick should not wait.
        self._replicas, self._links = replicas, links
        self._unjoined = _Pass(_UNJOINED)
        self._unheard = _Pass(f"stream = '' AND {_WATCHED} AND heard_at IS NULL")
        self._vouched_for = _Pass(f"stream = '' AND {_WATCHED} AND heard_at < %s", shares=5)  # None is judged.
        self._own_absent, self._others_absent = _Pass(_ABSENT), _Pass(_ABSENT)
        self._forgetting = _Pass(f"{_WATCHED} AND NOT simulated")
        self._watcher_current_at = 0

    def due(self, now: int, caught_up_to: int) -> Iterator[tuple[str, Chore]]:
        replicas, self.has_more = self._replicas, False
        is_keeper = replicas.is_keeper
        agentless = self._agentless(now) if is_keeper else []
        # Polled, so that it works alike for a watcher in this process and in another.
        for name in self._share_of(self._unjoined, replicas.name, "" if is_keeper else replicas.name):
            # Joined ahead of older messages, objects would have each of those derive history again, which takes so
            # long that a writer that is behind would never catch up.
            if not self._is_held_up(name, since=now - _REFILL_MS):
                yield name, partial(NodeRecorder.join_objects, now=now)
        for name in agentless:
            yield name, partial(_vouch, now=now)
        yield from self._absent(self._own_absent, replicas.name, now, replicas.listening_since, caught_up_to)
        if is_keeper:
            all_caught_up_to = replicas.all_caught_up_to(caught_up_to)
            yield from self._absent(self._others_absent, "", now, replicas.all_listening_since, all_caught_up_to)

    def _absent(
        self, nodes: _Pass, replica: str, now: int, listening_since: int, caught_up_to: int
    ) -> Iterator[tuple[str, Chore]]:
        """Behind a backlog, a node that seems silent may only be waiting in a queue."""
        if caught_up_to > listening_since + GAP_MS:
            lately = (caught_up_to - GAP_MS, now + GAP_MS)
            for name in self._share_of(nodes, replica, *lately, *lately):
                if not self._is_held_up(name, since=now - GAP_MS):
                    yield name, partial(NodeRecorder.note_absence, now=now, listening_since=listening_since)

    def _is_held_up(self, name: str, since: int) -> bool:
        return name in self._links and self._links[name].is_held_up(since)

    def _agentless(self, now: int) -> list[str]:
        status = sql.fetch_one("SELECT current_at, listing_at FROM history_watchstatus")
        if status is None:
            return []
        current_at, listing_at = status
        # A large cluster's pods take a while to list. The limit is for a watcher that never gets to the end.
        patience = _LONGEST_LIST_MS if now - listing_at < _WATCHER_GONE_MS else _WATCHER_GONE_MS
        if now - max(current_at, self._replicas.listening_since) > patience:
            self._forget_objects(current_at, now)
        if now - current_at > _VOUCH_EVERY_MS:
            return []
        return self._share_of(self._vouched_for, now - _VOUCH_EVERY_MS) + self._share_of(self._unheard)

    def _forget_objects(self, current_at: int, now: int) -> None:
        """Old objects would accuse new pods, so without a watcher they become unknown. It ends when one is back."""
        if current_at != self._watcher_current_at:
            self._watcher_current_at, self._forgetting.last_id = current_at, 0
        for name in self._share_of(self._forgetting):
            store_objects(name, UNWATCHED, now)
        if not self._forgetting.last_id:
            WatchStatus.objects.filter(current_at=current_at).delete()

    def _share_of(self, nodes: _Pass, *values: object) -> list[str]:
        names = nodes.next_share(*values)
        self.has_more |= nodes.last_id > 0
        return names


def _vouch(recorder: NodeRecorder, now: int) -> bool:
    if recorder.node.is_deleted or recorder.node.stream:
        return False
    return recorder.record([Sighting(now, None if recorder.digest else NO_AGENT)], now)
