"""Many nodes as their CPU managers explain them, now or at a past moment."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from django.db.models import QuerySet

from cpumodel.assemble import explain_node
from cpumodel.fit.sites import Site, site_of
from cpumodel.moments import LAST_MOMENT
from cpumodel.objects import NO_OBJECTS, ClusterObjects
from cpumodel.report import NodeReport
from cpumodel.selector import Requirement
from cpumodel.state import NodeState
from cpumodel.timeline import GAP_MS
from dashboard.history.models import ObjectsVersion, Report
from dashboard.history.packing import unpack
from dashboard.queries.common import batches, matching
from dashboard.queries.labels import selected_nodes
from dashboard.queries.nodes import as_of, find_nodes


class Stored(NamedTuple):
    """A node's report and objects as of a moment, still packed, and when it was last heard from by then."""

    node: Any
    report: Report
    version: ObjectsVersion | None
    heard_at: int
    is_silent: bool

    def unpacked(self) -> tuple[NodeReport, ClusterObjects]:
        objects = unpack(self.version.body, ClusterObjects) if self.version else NO_OBJECTS
        return unpack(self.report.body, NodeReport), objects


class Explained(NamedTuple):
    """The state of a node that `is_silent` is its last known one."""

    node: Any
    state: NodeState
    is_silent: bool

    @property
    def site(self) -> Site:
        site = site_of(self.state, self.node.simulated)
        return site.silenced() if self.is_silent else site


def chosen_nodes(
    at: int | None = None, selector: Sequence[Requirement] | None = None, node: str | None = None
) -> QuerySet[Any]:
    """Ready for `stored` and `explained`."""
    rows = as_of(find_nodes(), LAST_MOMENT).exclude(report_id=None) if at is None else find_nodes(at)
    rows = rows.filter(pk__in=selected_nodes(selector, at)) if selector else rows
    return matching(rows, name=node).defer("summary")


def stored(nodes: Sequence[Any], at: int | None, now: int) -> Iterator[Stored]:
    moment = now if at is None else at
    for some in batches(nodes):
        reports = Report.objects.in_bulk([node.report_id for node in some])
        versions = ObjectsVersion.objects.in_bulk([node.objects_id for node in some if node.objects_id])
        for node in some:
            heard_at = node.heard_at if at is None else min(at, node.run_end)
            is_silent = moment >= heard_at + GAP_MS
            yield Stored(node, reports[node.report_id], versions.get(node.objects_id), heard_at, is_silent)


def explained(nodes: Sequence[Any], at: int | None, now: int) -> Iterator[Explained]:
    for one in stored(nodes, at, now):
        yield Explained(one.node, explain_node(one.node.name, *one.unpacked()), one.is_silent)
