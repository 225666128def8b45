"""Nodes, now or at a past moment."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.db.models import Case, F, Func, OuterRef, Q, QuerySet, Subquery, When
from django.db.models.functions import Coalesce
from msgspec.structs import replace

from cpumodel.document import SEVERITIES, TrackedNode
from cpumodel.objects import NO_OBJECTS, ClusterObjects
from cpumodel.report import NodeReport
from cpumodel.selector import Requirement
from cpumodel.summary import Summary, summarise
from cpumodel.tenants.tenant import Tenant
from cpumodel.timeline import GAP_MS
from dashboard.history import sql
from dashboard.history.at_once import at_once
from dashboard.history.documents import present_nodes, reporting_nodes, tracked_node
from dashboard.history.entries import lasting_at, unresolved
from dashboard.history.models import FindingVersion, Node, ObjectsVersion, Presence, ProfileVersion, Report
from dashboard.history.objects import objects_at
from dashboard.history.packing import pack
from dashboard.history.versions import objects_in
from dashboard.queries.common import bytewise, matching, newest_meets
from dashboard.queries.labels import is_selected
from dashboard.queries.tenants import own_findings
from dashboard.usage.series import counters_at

NO_SEVERITY = "none"
_RANKED = (NO_SEVERITY, *SEVERITIES)
_LAST_RUN = "SELECT last FROM history_presence WHERE node_id = %s AND first <= %s ORDER BY first DESC"
_LAST_REPORT = "SELECT * FROM history_report WHERE node_id = %s AND at <= %s ORDER BY at DESC LIMIT 1"


class GapError(LookupError):
    """There is no data for that moment. `heard_at` is the last message before it, if there was one."""

    def __init__(self, heard_at: int | None) -> None:
        self.heard_at = heard_at


def find_nodes(
    at: int | None = None,
    selector: Sequence[Requirement] | None = None,
    name: Sequence[str] | None = None,
    search: str | None = None,
    simulated: bool | None = None,
    manager: str | None = None,
    severity: Sequence[str] | None = None,
    min_free: int | None = None,
    max_free: int | None = None,
    include_deleted: bool = False,
    accepted: Sequence[int] = (),
    tenant: Tenant | None = None,
) -> QuerySet[Any]:
    """Ordered by `position`. With `at`, the nodes that had reported by then, ready for `summaries_at`.

    `accepted` are the finding versions that do not count towards `severity`.
    """
    if at is None:
        nodes = reporting_nodes() if include_deleted else present_nodes()
    else:
        nodes = as_of(reporting_nodes(), at).exclude(report_id=None).exclude(run_end=None)
        nodes = (
            nodes
            if include_deleted
            else nodes.filter(Q(was_deleted=False) | Q(was_deleted=None) | Q(run_end__gt=at - GAP_MS))
        )
    nodes = matching(nodes, name__in=name, name__icontains=search, simulated=simulated)
    # SQLite tests the conditions in this order, and a selector usually leaves the fewest nodes.
    nodes = nodes.filter(is_selected(selector, at)) if selector else nodes
    wanted = {"managers__contains": manager and f",{manager},", "free__gte": min_free, "free__lte": max_free}
    if is_wanted := Q(**{lookup: value for lookup, value in wanted.items() if value is not None}):
        # The present profile of a silent node is its last one, as in its summary.
        profiles = ProfileVersion.objects.filter(Q() if at is None else lasting_at(at))
        nodes = nodes.filter(newest_meets(profiles, is_wanted))
    if severity:
        ranks = [_RANKED.index(level) for level in severity]
        nodes = nodes.alias(worst=_worst_rank(at, accepted, tenant)).filter(worst__in=ranks)
    return nodes.annotate(position=bytewise(F("name")))


def summaries_at(nodes: Sequence[Any], at: int) -> list[Summary]:
    reports = Report.objects.in_bulk([node.report_id for node in nodes])
    objects = ObjectsVersion.objects.in_bulk([node.objects_id for node in nodes if node.objects_id])
    findings: dict[int, list[FindingVersion]] = defaultdict(list)
    for row in unresolved(at).filter(node__in=[node.pk for node in nodes]):
        findings[row.node_id].append(row)

    def summary(node: Any) -> Summary:
        in_gap = at >= node.run_end + GAP_MS
        then = objects_in(objects[node.objects_id]) if node.objects_id else NO_OBJECTS
        report = reports[node.report_id]
        if in_gap:
            report, then = Report(body=pack(NodeReport())), ClusterObjects(nodes=then.nodes, is_deleted=then.is_deleted)
        document = tracked_node(node, min(at, node.run_end), report, then, [], findings[node.pk])
        return replace(summarise(document, document.findings), in_gap=in_gap)

    return [summary(node) for node in nodes]


def document_at(node: Node, at: int) -> TrackedNode:
    """The state that was valid then, with the findings as they were recorded."""
    run = sql.fetch_one(_LAST_RUN, [node.pk, at])
    report = next(iter(Report.objects.raw(_LAST_REPORT, [node.pk, at])), None)
    run_end = run[0] if run else None
    if report is None or run_end is None or at >= run_end + GAP_MS:
        raise GapError(run_end if report else None)
    findings = at_once(unresolved(at).filter(node=node))
    return tracked_node(node, min(at, run_end), report, objects_at(node, at), counters_at(node, at), findings)


def as_of(nodes: QuerySet[Node], at: int) -> QuerySet[Any]:
    reports = Report.objects.filter(node=OuterRef("pk"), at__lte=at).order_by("-at")
    runs = Presence.objects.filter(node=OuterRef("pk"), first__lte=at).order_by("-first")
    objects = ObjectsVersion.objects.filter(node=OuterRef("pk"), at__lte=at).order_by("-at")
    return nodes.annotate(
        report_id=Subquery(reports.values("pk")[:1]),
        run_end=Subquery(runs.values("last")[:1]),
        objects_id=Subquery(objects.values("pk")[:1]),
        was_deleted=Subquery(objects.values("is_deleted")[:1]),
    )


def _worst_rank(at: int | None, accepted: Sequence[int], tenant: Tenant | None) -> Coalesce:
    rows = unresolved(at).filter(own_findings(tenant), node=OuterRef("pk"), state="open").exclude(pk__in=accepted)
    rank = Case(*(When(severity=level, then=_RANKED.index(level)) for level in SEVERITIES))
    # Not Django's `Max`, which would group. Sorting or grouping makes SQLite set up a table for each node.
    return Coalesce(Subquery(rows.values(rank=Func(rank, function="MAX"))), 0)
