"""What is kept ready about a node's present, apart from its row, which is read and rewritten far more often."""

from collections.abc import Mapping

from cpumodel.report import ContainerCounters
from dashboard.history import sql
from dashboard.history.models import LatestCounters, Overview
from dashboard.history.packing import unpack


def stored_overview(node_id: int) -> tuple[bytes, bytes] | None:
    """The summary and the outline."""
    row = sql.fetch_one("SELECT summary, outline FROM history_overview WHERE node_id = %s", [node_id])
    return (bytes(row[0]), bytes(row[1])) if row else None


def save_overview(node_id: int, summary: bytes, outline: bytes) -> None:
    row = (node_id, summary, outline)
    sql.insert(Overview, "node_id summary outline", [row], sql.replacing("node_id", "summary outline"))


def stored_counters(node_id: int) -> list[ContainerCounters]:
    row = sql.fetch_one("SELECT body FROM history_latestcounters WHERE node_id = %s", [node_id])
    return unpack(row[0], list[ContainerCounters]) if row else []


def save_counters(packed_by_node_id: Mapping[int, bytes]) -> None:
    sql.insert(LatestCounters, "node_id body", list(packed_by_node_id.items()), sql.replacing("node_id", "body"))
