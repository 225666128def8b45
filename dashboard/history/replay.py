"""Plays what is stored about a node into a timeline, from some moment on."""

from heapq import merge
from typing import Any

from cpumodel.timeline import GAP_MS, Timeline
from dashboard.history.models import Node, Presence
from dashboard.history.versions import OBJECTS, REPORTS

_GAP, _OBJECTS, _REPORT, _MESSAGE = range(4)  # Their order within one moment.


def replay(timeline: Timeline, node: Node, since: int) -> int:
    """Returns the time of the last objects played, or 0. The gap after the last message is left to the clock."""
    # The run before `since` counts too, because its gap may not have been written yet.
    presence = Presence.objects.filter(node=node).order_by("first").values_list("first", "last")
    runs = [*filter(None, [presence.filter(first__lt=since).last()]), *presence.filter(first__gte=since)]
    ends = (versions.last(node.pk, "at") or (0,) for versions in (OBJECTS, REPORTS))
    end = max(since, *(last for _, last in runs), *(at for (at,) in ends))
    steps: list[Any] = [
        ((last + GAP_MS, _GAP, None) for _, last in runs if last + GAP_MS <= end),
        ((at, _OBJECTS, objects) for at, objects in OBJECTS.since(node.pk, since)),
        ((at, _REPORT, report) for at, report in REPORTS.since(node.pk, since)),
        ((at, _MESSAGE, None) for run in runs for at in run if at >= since),
    ]
    joined_at = 0
    for at, kind, value in merge(*steps, key=lambda step: step[:2]):
        if kind == _GAP:
            timeline.interrupt(at)
        elif kind == _OBJECTS:
            timeline.objects_changed(joined_at := at, value)
        else:
            timeline.heard(at, value)
    return joined_at
