"""Reads node documents and summaries."""

from collections.abc import Iterable

import msgspec
from django.db.models import QuerySet
from msgspec.structs import asdict

from cpumodel.assemble import build_document, worst_first
from cpumodel.codec import to_json
from cpumodel.document import TrackedFinding, TrackedNode
from cpumodel.moments import SECOND, to_datetime
from cpumodel.report import ContainerCounters, NodeReport
from dashboard.history.entries import episode_of, unresolved
from dashboard.history.models import FindingVersion, Node, Report
from dashboard.history.packing import unpack

_FIELDS = msgspec.json.Decoder(dict[str, msgspec.Raw])


def reporting_nodes() -> QuerySet[Node]:
    """The nodes that have sent a report."""
    return Node.objects.exclude(summary=None)


def current_document(node: Node) -> TrackedNode:
    """The last known state, however long ago that was."""
    assert node.heard_at is not None
    report = unpack(Report.objects.filter(node=node).latest("at").body, NodeReport)
    counters = unpack(node.counters, list[ContainerCounters]) if node.counters else []
    return tracked_node(node, node.heard_at, report, counters, unresolved().filter(node=node))


def tracked_node(
    node: Node,
    observed_at: int,
    report: NodeReport,
    counters: list[ContainerCounters],
    findings: Iterable[FindingVersion],
) -> TrackedNode:
    document = build_document(node.name, to_datetime(observed_at), report, counters, node.simulated)
    return TrackedNode(
        **{**asdict(document), "findings": tracked_findings(findings)},
        agent_version=node.agent_version,
        clock_offset_seconds=node.clock_offset_ms / SECOND,
    )


def tracked_findings(rows: Iterable[FindingVersion]) -> list[TrackedFinding]:
    return sorted(map(tracked_finding, rows), key=lambda finding: (finding.state != "open", worst_first(finding)))


def tracked_finding(row: FindingVersion) -> TrackedFinding:
    episode = episode_of(row)
    return TrackedFinding(
        **asdict(episode.finding), id=row.finding_id, since=to_datetime(row.since), state=episode.state
    )


def summary_json(node: Node) -> msgspec.Raw:
    """The stored summary is rewritten on change only, so what depends on the time is put in here."""
    assert node.summary is not None
    assert node.heard_at is not None
    fresh = {"observed_at": to_datetime(node.heard_at), "in_gap": node.is_silent}
    return msgspec.Raw(to_json({**_FIELDS.decode(node.summary), **fresh}))
