"""Many nodes as their CPU managers explain them, now or at a past moment."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from django.db.models import QuerySet

from cpumodel.assemble import explain_node
from cpumodel.fit.sites import Site, site_of
from cpumodel.moments import LAST_MOMENT
from cpumodel.objects import NO_OBJECTS
from cpumodel.selector import Requirement
from cpumodel.state import NodeState
from cpumodel.timeline import GAP_MS
from dashboard.history.at_once import at_once
from dashboard.history.models import Node, ObjectsVersion, Report
from dashboard.history.versions import objects_in, report_in
from dashboard.queries.common import M, batches, matching
from dashboard.queries.nodes import as_of, find_nodes


class Stored(NamedTuple):
    """A node's report and objects as of a moment, still packed, and when it was last heard from by then."""

    node: Any
    report: Report
    version: ObjectsVersion | None
    heard_at: int
    is_silent: bool

    def explain(self) -> NodeState:
        objects = objects_in(self.version) if self.version else NO_OBJECTS
        return explain_node(self.node.name, report_in(self.report), objects)

    def site(self) -> Site:
        """With its tenants. That of a silent node is its last known one."""
        site = site_of(self.explain(), self.node.simulated)
        return site.silenced() if self.is_silent else site


def chosen_nodes(
    at: int | None = None, selector: Sequence[Requirement] | None = None, node: str | None = None
) -> QuerySet[Any]:
    return matching(find_nodes(at, selector), name=node)


def stored(names: Sequence[str], at: int | None, now: int) -> Iterator[Stored]:
    """In the order given. Unpacking takes milliseconds a node, so for the whole fleet there are `outlines`."""
    for some in batches(names):
        rows = as_of(at_once(Node.objects.all()), LAST_MOMENT if at is None else at).in_bulk(some, field_name="name")
        reports = _by_key(Report, [node.report_id for node in rows.values()])
        versions = _by_key(ObjectsVersion, [node.objects_id for node in rows.values()])
        for node in (rows[name] for name in some if name in rows and rows[name].report_id in reports):
            heard_at = node.heard_at if at is None else min(at, node.run_end)
            is_silent = (now if at is None else at) >= heard_at + GAP_MS
            yield Stored(node, reports[node.report_id], versions.get(node.objects_id), heard_at, is_silent)


def _by_key(table: type[M], keys: Sequence[int | None]) -> dict[int, M]:
    return at_once(table._default_manager.all()).in_bulk([key for key in keys if key])
