"""After the dashboard's clock goes back, what it recorded ahead of the new time would hide all that comes next."""

from cpumodel.rules import node_silent
from dashboard.history.entries import undo_from, unresolved
from dashboard.history.models import Event, FindingVersion, Node, Overview, Presence, Report
from dashboard.history.versions import REPORTS
from dashboard.usage.hours import forget_usage_after


def forget_after(node: Node, at: int) -> None:
    undo_from(node, at + 1)
    silences = FindingVersion.objects.filter(node=node, code=node_silent.CODE)
    silences.filter(start__gt=at).delete()
    silences.filter(end__gt=at).update(end=None)
    Event.objects.filter(node=node, at__gt=at).delete()
    REPORTS.remove(Report.objects.filter(node=node, at__gt=at))
    forget_usage_after(node, at)
    runs = Presence.objects.filter(node=node)
    runs.filter(first__gt=at).delete()
    runs.filter(last__gt=at).update(last=at)
    node.heard_at = runs.order_by("first").values_list("last", flat=True).last()
    node.is_silent = unresolved().filter(node=node, code=node_silent.CODE).exists()
    # The next message writes it again. Without one meanwhile, the node would seem removed, and its alerts would end.
    overview = Overview.objects.filter(node=node)
    if node.heard_at is not None and Report.objects.filter(node=node).exists():
        overview.update(outline=b"")
    else:
        node.has_overview = False
        overview.delete()
    node.save(update_fields=["heard_at", "is_silent", "has_overview"])
