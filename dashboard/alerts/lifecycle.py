"""How an alert starts, fires and ends. It changes rows in memory, and has no store or clock of its own."""

from typing import cast

from cpumodel.alert_shapes import RuleSpec
from cpumodel.document import Severity, severity_rank
from cpumodel.moments import MINUTE, SECOND
from dashboard.alerts.conditions import CONDITIONS
from dashboard.alerts.conditions.reading import Reading, Verdict
from dashboard.alerts.models import Alert, Rule

RELAPSE_MS = 30 * MINUTE
_LONGEST_CLEARING_MS = 5 * MINUTE
_NO_POOL = "It no longer has an exclusive pool that the rule applies to."


def start(rule: Rule, reading: Reading, now: int, is_relapse: bool) -> Alert:
    return Alert(
        rule_id=rule.pk,
        rule_revision=rule.revision,
        rule_name=rule.name,
        key=reading.key,
        node_id=None if reading.node is None else reading.nodes[0],
        node=reading.node,
        code=reading.code,
        severity=reading.severity,
        simulated=reading.simulated,
        details=reading.details,
        state="pending",
        is_relapse=is_relapse,
        since=min(now, reading.since or now),
        counted_from=now,
    )


def advance(alert: Alert, spec: RuleSpec, reading: Reading | None, now: int, was_watched: bool) -> None:
    """Without a reading its subject is gone. Time in which nothing `was_watched` counts towards nothing."""
    verdict = reading.verdict if reading else Verdict.CLEAR
    alert.is_stale = verdict is Verdict.UNKNOWN or bool(reading and reading.is_stale)
    if not was_watched:
        alert.counted_from, alert.clear_since = now, None
    if reading and verdict is Verdict.BREACHED:
        _breach(alert, spec, reading, now)
    elif reading and verdict is Verdict.EXCUSED:
        end(alert, now, reading.message)
    elif alert.state == "pending":
        if verdict is not Verdict.HOLDS:
            end(alert, now, "")
    elif verdict in (Verdict.UNKNOWN, Verdict.HOLDS):
        alert.clear_since = None
    else:
        alert.clear_since = alert.clear_since or now
        if now - alert.clear_since >= _clearing_ms(alert, spec, verdict):
            gone = "The finding is over." if spec.condition == "finding" else _NO_POOL
            end(alert, now, reading.message if reading else gone)


def has_lasted(alert: Alert, spec: RuleSpec, now: int) -> bool:
    return now - alert.counted_from >= spec.for_seconds * SECOND


def end(alert: Alert, now: int, resolution: str) -> None:
    alert.state, alert.resolved_at, alert.resolution = "resolved", now, resolution
    alert.clear_since, alert.is_stale = None, False


def _breach(alert: Alert, spec: RuleSpec, reading: Reading, now: int) -> None:
    alert.clear_since = None
    if alert.state == "pending":
        alert.severity = reading.severity
        if has_lasted(alert, spec, now):
            alert.state, alert.fired_at = "firing", now
    # A firing alert never gets milder, so that a severity which wavers is told once.
    elif severity_rank(reading.severity) > severity_rank(cast(Severity, alert.severity)):
        alert.escalated_from, alert.severity = alert.severity, reading.severity


def _clearing_ms(alert: Alert, spec: RuleSpec, verdict: Verdict) -> int:
    if spec.condition == "finding" and not spec.for_seconds:
        return 0  # Findings have settled already, and such a rule asks to hear at once.
    if alert.is_relapse or verdict is Verdict.MARGINAL:
        return CONDITIONS[spec.condition].calm_ms
    return min(spec.for_seconds * SECOND, _LONGEST_CLEARING_MS)
