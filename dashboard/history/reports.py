"""Stores a node's reports."""

from cpumodel.moments import LAST_MOMENT
from cpumodel.report import NodeReport, Source
from cpumodel.wire import report_digest
from dashboard.history import sql
from dashboard.history.models import Node, Report
from dashboard.history.packing import pack, unpack

# While the watcher is current it vouches for the nodes that have no agent, as if each sent this.
NO_AGENT = NodeReport(sources=[Source("agent", "absent", "no agent has ever reported for this node")])
_NO_AGENT_DIGEST = report_digest(NO_AGENT)


def add_report(node: Node, at: int, report: NodeReport, digest: bytes) -> None:
    row = (node.pk, at, digest, pack(report), node.agent_version, node.clock_offset_ms)
    sql.insert(Report, "node_id at digest body agent_version clock_offset_ms", [row])


def has_report(node: Node, at: int) -> bool:
    return bool(sql.fetch_one("SELECT 1 FROM history_report WHERE node_id = %s AND at = %s", [node.pk, at]))


def report_at(node: Node, at: int = LAST_MOMENT) -> NodeReport | None:
    row = sql.fetch_one(
        "SELECT body FROM history_report WHERE node_id = %s AND at <= %s ORDER BY at DESC", [node.pk, at]
    )
    return unpack(row[0], NodeReport) if row else None


def newest_state(node: Node) -> tuple[int, bytes]:
    """The time and digest of the last report; -1 and nothing before the first."""
    row = sql.fetch_one("SELECT at, digest FROM history_report WHERE node_id = %s ORDER BY at DESC", [node.pk])
    return (row[0], bytes(row[1])) if row else (-1, b"")


def take_back_no_agent(node: Node, at: int) -> bool:
    """An agent's first backlog shows that it was there already. Returns whether the store had said otherwise."""
    return Report.objects.filter(node=node, at__gte=at, digest=_NO_AGENT_DIGEST).delete()[0] > 0
