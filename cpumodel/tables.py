"""Results as CSV, for the API and the command alike."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec

from cpumodel.codec import to_json

_CAPACITY = ("capacity.total", "capacity.held", "capacity.free", "capacity.free_cpus", "capacity.free_cores")
# A column is a path into a result's JSON. Later releases add columns at the end only.
CSV_COLUMNS: dict[str, Sequence[str]] = {
    "nodes": (
        *("name", "observed_at", "simulated", "in_gap", "severity", "online", "managers.name", "managers.policy"),
        *(*_CAPACITY, "findings.code", "capacity.largest_fit"),
    ),
    "assignments": (
        *("node", "simulated", "start", "end", "ended_by_gap", "namespace", "pod", "name", "pod_uid", "id", "running"),
        *("qos", "manager", "pool", "exclusive", "follows_pool", "asked", "declared", "enforced", "affinity"),
        *("workload", "admitted", "baseline"),
    ),
    "pools": ("node", "simulated", "manager", "name", "role", "cpus", "since", *_CAPACITY, "capacity.largest_fit"),
    "findings": (
        *("id", "node", "simulated", "code", "severity", "state", "since", "opened_at", "resolved_at"),
        *("cpus", "subjects", "message", "remedy", "docs_url"),
        *("acceptance.reason", "acceptance.accepted_by", "acceptance.expires_at"),
    ),
    "incidents": (
        *("id", "simulated", "code", "severity", "state", "workload", "first_seen", "last_seen", "nodes", "codes"),
        *("message", "remedy", "docs_url", "findings.id"),
    ),
    "acceptances": (
        *("id", "reason", "accepted_by", "accepted_at", "expires_at", "withdrawn_by", "withdrawn_at"),
        *("faults.node", "faults.simulated", "faults.code"),
    ),
    "unchecked": ("node", "simulated", "reason", "codes", "subjects"),
    "preflight": (
        *("node", "simulated", "observed_at", "outcome", "restart", "reload", "refusals.message"),
        *("moves.subject", "moves.enforced", "moves.after_reload", "unchecked.code", "unchecked.reason"),
    ),
    "outliers": ("node", "simulated", "group_by", "group", "group_size", "odd", "message", "unknown"),
    "events": (
        "id",
        "at",
        "node",
        "simulated",
        "kind",
        "subject",
        "namespace",
        "pod",
        "cpus",
        "code",
        "message",
        "gained",
        "lost",
    ),
    "capacity": (
        *("group", "node", "manager", "pool", "simulated", "nodes", "unknown_nodes", "total", "held", "free"),
        *("free_cores", "largest_fit", "size", "room", "trend.cpus_per_day", "trend.runs_out_at", "trend.note"),
    ),
    "waste": (
        *("namespace", "workload", "simulated", "held", "idle", "stale", "stranded", "sufficient", "unjudged"),
        "grants.subject",
    ),
    "cpu-hours": ("namespace", "simulated", "cpu_hours", "workload"),
    "alerts": (
        *("id", "rule", "state", "severity", "code", "node", "simulated", "since", "fired_at", "resolved_at"),
        *("title", "message", "resolution", "url", "silenced_by", "acknowledgement.by"),
    ),
    "alert-rules": (
        *("id", "name", "source", "enabled", "condition", "codes", "min_severity", "below", "below_percent", "pods"),
        *("size", "within_seconds", "per", "group_by", "selector", "manager", "pool", "namespace", "severity"),
        *("for_seconds", "repeat_seconds", "receivers"),
    ),
    "receivers": (
        *("id", "name", "kind", "source", "enabled", "default", "address", "waiting", "last_delivered_at"),
        "last_error",
    ),
    "deliveries": (
        *("id", "receiver", "rule", "kind", "state", "alerts", "summary", "created_at", "attempts", "delivered_at"),
        *("next_attempt_at", "error"),
    ),
    "silences": ("id", "state", "comment", "created_by", "starts_at", "expires_at", "ended_by", "selector", "matchers"),
    "users": ("id", "name", "role", "namespaces", "active", "sign_in", "created_at", "last_sign_in_at"),
    "tokens": ("id", "name", "role", "namespaces", "created_at", "expires_at", "expired"),
    "audit": ("id", "at", "actor", "action", "target", "outcome", "address", "details"),
}
# A spreadsheet runs a cell that starts with one of these, also in their full-width forms.
_FORMULA_STARTS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")
_CELL_BREAKS = (";", "\t", "\n", "\r")  # Where the spreadsheets of some locales start another cell.


def to_csv(columns: Sequence[str], results: Iterable[object]) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(columns)
    writer.writerows(map(_without_formulas, cells_of(result, columns)) for result in results)
    return text.getvalue()


def cells_of(result: object, columns: Sequence[str], most_items: int | None = None) -> list[str]:
    """Unknown is an empty cell, and the items of a list are separated by spaces."""
    fields = msgspec.json.decode(to_json(result))
    return [_text(_lookup(fields, column.split(".")), most_items) for column in columns]


def _lookup(value: Any, path: list[str]) -> Any:
    if value is None or not path:
        return value
    return [_lookup(item, path) for item in value] if isinstance(value, list) else _lookup(value[path[0]], path[1:])


def _text(value: object, most_items: int | None = None) -> str:
    if isinstance(value, list) and most_items and len(value) > most_items + 1:
        return f"{_text(value[:most_items])} and {len(value) - most_items} more"
    if isinstance(value, list):
        return " ".join(map(_text, value))
    if isinstance(value, dict):
        return to_json(value).decode()
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _without_formulas(cell: str) -> str:
    for mark in _CELL_BREAKS:
        cell = mark.join(
            f"'{part}" if part.lstrip(' \t\r\n"').startswith(_FORMULA_STARTS) else part for part in cell.split(mark)
        )
    return cell
