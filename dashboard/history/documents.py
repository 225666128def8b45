"""Reads node documents and summaries."""

from collections.abc import Iterable
from typing import Any

import msgspec
from django.db.models import F, Q, QuerySet
from msgspec.structs import asdict

from cpumodel.assemble import build_document, worst_first
from cpumodel.codec import to_json
from cpumodel.document import TrackedFinding, TrackedNode
from cpumodel.moments import SECOND, to_datetime
from cpumodel.objects import ClusterObjects
from cpumodel.records import finding_id
from cpumodel.report import ContainerCounters
from cpumodel.settling import Episode
from cpumodel.wire import NODE_NAME
from dashboard.history.entries import episode_of, unresolved
from dashboard.history.latest import stored_counters
from dashboard.history.models import FindingVersion, Node, Report
from dashboard.history.objects import objects_at
from dashboard.history.packing import Blob
from dashboard.history.versions import report_in

_FIELDS = msgspec.json.Decoder(dict[str, msgspec.Raw])


def reporting_nodes() -> QuerySet[Node]:
    """The nodes that have sent a report."""
    return Node.objects.filter(has_overview=True)


def reporting_node(name: str) -> Node | None:
    return reporting_nodes().filter(name=name).first() if NODE_NAME.match(name) else None


def present_nodes() -> QuerySet[Node]:
    """Less those that were removed from the cluster and have no agent still reporting."""
    return reporting_nodes().exclude(Q(is_silent=True) | Q(stream=""), is_deleted=True)


def current_document(node: Node) -> TrackedNode:
    """The last known state, however long ago that was."""
    assert node.heard_at is not None
    report = Report.objects.filter(node=node).latest("at")
    report.agent_version, report.clock_offset_ms = node.agent_version, node.clock_offset_ms
    counters = stored_counters(node.pk)
    return tracked_node(node, node.heard_at, report, objects_at(node), counters, unresolved().filter(node=node))


def tracked_node(
    node: Node,
    observed_at: int,
    report: Report,
    objects: ClusterObjects,
    counters: list[ContainerCounters],
    findings: Iterable[FindingVersion],
) -> TrackedNode:
    facts = report_in(report)
    document = build_document(node.name, to_datetime(observed_at), facts, counters, node.simulated, objects)
    return TrackedNode(
        **{**asdict(document), "findings": tracked_findings(findings)},
        agent_version=report.agent_version,
        clock_offset_seconds=report.clock_offset_ms / SECOND,
    )


def tracked_findings(rows: Iterable[FindingVersion]) -> list[TrackedFinding]:
    return sorted(map(tracked_finding, rows), key=_open_and_worst_first)


def tracked_episodes(name: str, episodes: Iterable[Episode]) -> list[TrackedFinding]:
    return sorted((_tracked(episode, finding_id(name, episode)) for episode in episodes), key=_open_and_worst_first)


def tracked_finding(row: FindingVersion) -> TrackedFinding:
    return _tracked(episode_of(row), row.finding_id)


def with_summaries(nodes: QuerySet[Node]) -> QuerySet[Any]:
    """Each gets its `stored_summary`, which `summary_json` needs."""
    return nodes.annotate(stored_summary=F("overview__summary"))


def summary_json(node: Any) -> msgspec.Raw:
    return msgspec.Raw(freshened(node.stored_summary, node))


def freshened(summary: Blob, node: Node) -> bytes:
    """The stored summary is rewritten on change only, so what depends on the time is put in here."""
    assert node.heard_at is not None
    return to_json({**_FIELDS.decode(summary), "observed_at": to_datetime(node.heard_at), "in_gap": node.is_silent})


def _tracked(episode: Episode, identity: str) -> TrackedFinding:
    return TrackedFinding(**asdict(episode.finding), id=identity, since=to_datetime(episode.since), state=episode.state)


def _open_and_worst_first(finding: TrackedFinding) -> tuple[object, ...]:
    return finding.state != "open", worst_first(finding), finding.key
