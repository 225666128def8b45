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
from dashboard.queries.common import matching
from dashboard.queries.labels import selected_nodes
from dashboard.queries.nodes import as_of, find_nodes

_PER_QUERY = 200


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
    """Ready for `explained`."""
    rows = as_of(find_nodes(), LAST_MOMENT).exclude(report_id=None) if at is None else find_nodes(at)
    rows = rows.filter(pk__in=selected_nodes(selector, at)) if selector else rows
    return matching(rows, name=node).defer("summary")


def explained(nodes: Sequence[Any], at: int | None, now: int) -> Iterator[Explained]:
    for first in range(0, len(nodes), _PER_QUERY):
        some = nodes[first : first + _PER_QUERY]
        reports = Report.objects.in_bulk([node.report_id for node in some])
        versions = ObjectsVersion.objects.in_bulk([node.objects_id for node in some if node.objects_id])
        for node in some:
            objects = unpack(versions[node.objects_id].body, ClusterObjects) if node.objects_id else NO_OBJECTS
            state = explain_node(node.name, unpack(reports[node.report_id].body, NodeReport), objects)
            is_silent = now >= node.heard_at + GAP_MS if at is None else at >= node.run_end + GAP_MS
            yield Explained(node, state, is_silent)
