"""Which nodes need the writer's attention because of what the cluster watcher wrote, or stopped writing."""

from django.db.models import F, Q

from cpumodel.moments import SECOND
from cpumodel.objects import UNWATCHED
from cpumodel.report import NodeReport, Source
from dashboard.history.models import Node, WatchStatus
from dashboard.history.objects import store_objects

# While the watcher is current it vouches for the nodes that have no agent, as if each sent this.
NO_AGENT = NodeReport(sources=[Source("agent", "absent", "no agent has ever reported for this node")])
_VOUCH_EVERY_MS = 15 * SECOND
_WATCHER_GONE_MS = 60 * SECOND
_NODES_PER_TICK = 200


def nodes_with_new_objects() -> list[str]:
    """Polled, so that it works alike for a watcher in this process and in another."""
    nodes = Node.objects.filter(objects_at__gt=F("joined_at")).order_by("objects_at")
    return list(nodes.values_list("name", flat=True)[:_NODES_PER_TICK])


def agentless_nodes_due(now: int, listening_since: int) -> list[str]:
    current_at = WatchStatus.objects.values_list("current_at", flat=True).first()
    if current_at is None:
        return []
    if now - max(current_at, listening_since) > _WATCHER_GONE_MS:
        _forget_objects(now)
    if now - current_at > _VOUCH_EVERY_MS:
        return []
    nodes = Node.objects.filter(stream="", objects_at__gt=0, is_deleted=False).order_by(
        F("heard_at").asc(nulls_first=True)
    )
    due = nodes.filter(Q(heard_at=None) | Q(heard_at__lt=now - _VOUCH_EVERY_MS))
    return list(due.values_list("name", flat=True)[:_NODES_PER_TICK])


def _forget_objects(now: int) -> None:
    """Old objects would accuse new pods, so without a watcher they become unknown."""
    watched = Node.objects.filter(objects_at__gt=0, is_deleted=False, simulated=False)
    for name in list(watched.values_list("name", flat=True)):
        store_objects(name, UNWATCHED, now)
    WatchStatus.objects.filter(current_at__lt=now - _WATCHER_GONE_MS).delete()
