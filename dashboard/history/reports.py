"""Stores a node's reports."""

from cpumodel.codec import to_msgpack
from cpumodel.report import NodeReport, Source
from cpumodel.wire import report_digest
from dashboard.history.models import Node, Report
from dashboard.history.versions import REPORTS

# While the watcher is current it vouches for the nodes that have no agent, as if each sent this.
NO_AGENT = NodeReport(sources=[Source("agent", "absent", "no agent has ever reported for this node")])
_NO_AGENT_DIGEST = report_digest(NO_AGENT)


def add_report(node: Node, at: int, report: NodeReport, digest: bytes) -> None:
    agent = {"agent_version": node.agent_version, "clock_offset_ms": node.clock_offset_ms}
    REPORTS.add(node.pk, at, to_msgpack(report), digest=digest, **agent)


def has_report(node: Node, at: int) -> bool:
    return REPORTS.last(node.pk, "at", at) == (at,)


def newest_state(node: Node) -> tuple[int, bytes]:
    """The time and digest of the last report; -1 and nothing before the first."""
    at, digest = REPORTS.last(node.pk, "at, digest") or (-1, b"")
    return at, bytes(digest)


def take_back_no_agent(node: Node, at: int) -> bool:
    """An agent's first backlog shows that it was there already. Returns whether the store had said otherwise."""
    return REPORTS.remove(Report.objects.filter(node=node, at__gte=at, digest=_NO_AGENT_DIGEST))
