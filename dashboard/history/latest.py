"""A node's newest summary and counters, ready to serve."""

from collections.abc import Mapping

from dashboard.history import sql
from dashboard.history.models import Node


def save_summary(node_id: int, summary: bytes) -> None:
    sql.update_each(Node, "summary", {node_id: summary})


def save_counters(packed_by_node_id: Mapping[int, bytes]) -> None:
    sql.update_each(Node, "counters", packed_by_node_id)
