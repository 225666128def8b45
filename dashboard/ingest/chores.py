"""The work that no message prompts: silent nodes, nodes without an agent, and new cluster objects.

A replica does it for the nodes whose socket it has, and the keeper also for those without one.
"""

from collections.abc import Callable, Iterator
from functools import partial

from django.db.models import F, Q, QuerySet

from cpumodel.moments import SECOND
from cpumodel.objects import UNWATCHED
from cpumodel.timeline import GAP_MS
from dashboard.history.documents import reporting_nodes
from dashboard.history.models import Node, WatchStatus
from dashboard.history.objects import store_objects
from dashboard.history.recorder import NodeRecorder, Sighting
from dashboard.history.reports import NO_AGENT
from dashboard.ingest.replicas import Replicas

_VOUCH_EVERY_MS = 15 * SECOND
_WATCHER_GONE_MS = 60 * SECOND
_NODES_PER_TICK = 200  # Keeps the transaction short when a whole fleet changes or falls silent.

# Returns whether the node's document changed. The node is chosen before it is locked, so each looks again.
Chore = Callable[[NodeRecorder], bool]


class Forgetting:
    """Old objects would accuse new pods, so without a watcher they become unknown.

    It goes in steps, so that the writer keeps working, and so that it ends as soon as a watcher is back.
    """

    def __init__(self) -> None:
        self._current_at = self._last_id = 0

    def step(self, current_at: int, now: int) -> None:
        if current_at != self._current_at:
            self._current_at, self._last_id = current_at, 0
        watched = Node.objects.filter(pk__gt=self._last_id, objects_at__gt=0, is_deleted=False, simulated=False)
        some = list(watched.order_by("pk").values_list("pk", "name")[:_NODES_PER_TICK])
        for node_id, name in some:
            store_objects(name, UNWATCHED, now)
            self._last_id = node_id
        if len(some) < _NODES_PER_TICK:
            WatchStatus.objects.filter(current_at=current_at).delete()


def due_chores(replicas: Replicas, forgetting: Forgetting, now: int, caught_up_to: int) -> Iterator[tuple[str, Chore]]:
    is_keeper = replicas.is_keeper
    agentless = _agentless(forgetting, now, replicas.listening_since) if is_keeper else []
    # Polled, so that it works alike for a watcher in this process and in another.
    changed = Node.objects.filter(objects_at__gt=F("joined_at"), replica__in=[replicas.name, *[""] * is_keeper])
    for name in _some(changed.order_by("objects_at")):
        yield name, partial(NodeRecorder.join_objects, now=now)
    for name in agentless:
        yield name, partial(_vouch, now=now)
    yield from _absent(replicas.name, now, replicas.listening_since, caught_up_to)
    if is_keeper:
        yield from _absent("", now, replicas.all_listening_since, replicas.all_caught_up_to(caught_up_to))


def _absent(replica: str, now: int, listening_since: int, caught_up_to: int) -> Iterator[tuple[str, Chore]]:
    """Behind a backlog, a node that seems silent may only be waiting in a queue."""
    if caught_up_to > listening_since + GAP_MS:
        lately = (caught_up_to - GAP_MS, now + GAP_MS)
        nodes = reporting_nodes().filter(replica=replica, is_silent=False)
        for name in _some(nodes.exclude(heard_at__range=lately).exclude(awaited_since__range=lately)):
            yield name, partial(NodeRecorder.note_absence, now=now, listening_since=listening_since)


def _agentless(forgetting: Forgetting, now: int, listening_since: int) -> list[str]:
    current_at = WatchStatus.objects.values_list("current_at", flat=True).first()
    if current_at is None:
        return []
    if now - max(current_at, listening_since) > _WATCHER_GONE_MS:
        forgetting.step(current_at, now)
    if now - current_at > _VOUCH_EVERY_MS:
        return []
    nodes = Node.objects.filter(stream="", objects_at__gt=0, is_deleted=False)
    due = nodes.filter(Q(heard_at=None) | Q(heard_at__lt=now - _VOUCH_EVERY_MS))
    return _some(due.order_by(F("heard_at").asc(nulls_first=True)))


def _vouch(recorder: NodeRecorder, now: int) -> bool:
    if recorder.node.is_deleted or recorder.node.stream:
        return False
    return recorder.record([Sighting(now, None if recorder.digest else NO_AGENT)], now)


def _some(nodes: QuerySet[Node]) -> list[str]:
    return list(nodes.values_list("name", flat=True)[:_NODES_PER_TICK])
