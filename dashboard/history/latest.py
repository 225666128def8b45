"""What is kept ready about a node's present, apart from its row, which is read and rewritten far more often."""

from collections.abc import Mapping

from dashboard.history import sql
from dashboard.history.models import Node, Overview

_REPLACING = "(node_id) DO UPDATE SET summary = excluded.summary, outline = excluded.outline"


def stored_overview(node_id: int) -> tuple[bytes, bytes] | None:
    row = sql.fetch_one("SELECT summary, outline FROM history_overview WHERE node_id = %s", [node_id])
    return (bytes(row[0]), bytes(row[1])) if row else None


def save_overview(node_id: int, summary: bytes, outline: bytes) -> None:
    sql.insert(Overview, "node_id summary outline", [(node_id, summary, outline)], _REPLACING)
    sql.update_each(Node, "summary", {node_id: summary})


def save_counters(packed_by_node_id: Mapping[int, bytes]) -> None:
    sql.update_each(Node, "counters", packed_by_node_id)
