"""Plays what is stored about a node into a timeline, from some moment on."""

from collections.abc import Callable
from functools import partial

from cpumodel.objects import ClusterObjects
from cpumodel.report import NodeReport
from cpumodel.timeline import GAP_MS, Timeline
from dashboard.history.models import Node, ObjectsVersion, Presence, Report
from dashboard.history.packing import Blob, unpack

_GAP, _OBJECTS, _REPORT, _MESSAGE = range(4)  # Their order within one moment.


def replay(timeline: Timeline, node: Node, since: int) -> int:
    """Returns the time of the last objects played, or 0. The gap after the last message is left to the clock."""

    def objects_changed(body: Blob, at: int) -> None:
        timeline.objects_changed(at, unpack(body, ClusterObjects))

    def reported(body: Blob, at: int) -> None:
        timeline.heard(at, unpack(body, NodeReport))

    steps: list[tuple[int, int, Callable[[int], None]]] = []
    for table, order, play in ((ObjectsVersion, _OBJECTS, objects_changed), (Report, _REPORT, reported)):
        rows = table.objects.filter(node=node, at__gte=since).values_list("at", "body")
        steps += [(at, order, partial(play, body)) for at, body in rows]
    # The run before `since` counts too, because its gap may not have been written yet.
    presence = Presence.objects.filter(node=node).order_by("first").values_list("first", "last")
    runs = [*filter(None, [presence.filter(first__lt=since).last()]), *presence.filter(first__gte=since)]
    steps += [(at, _MESSAGE, timeline.heard) for run in runs for at in run if at >= since]
    end = max((at for at, _, _ in steps), default=since)
    steps += [(last + GAP_MS, _GAP, timeline.interrupt) for _, last in runs if last + GAP_MS <= end]
    for at, _, step in sorted(steps, key=lambda one: one[:2]):
        step(at)
    return max((at for at, order, _ in steps if order == _OBJECTS), default=0)
