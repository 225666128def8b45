"""Tells, for a small part of its cost, that an evaluation would change nothing."""

import msgspec

from cpumodel.alert_shapes import RuleSpec
from dashboard.alerts.conditions import CONDITIONS
from dashboard.alerts.evaluation import RuleRun
from dashboard.history import sql
from dashboard.history.locks import short_transaction

# A row for each enabled rule, or one of nulls.
_AT_REST = """SELECT CAST(rules AS TEXT), alerts_rule.id, revision, CAST(definition AS TEXT)
    FROM alerts_evaluation LEFT JOIN alerts_rule ON is_enabled
    WHERE NOT EXISTS (SELECT 1 FROM alerts_alert WHERE resolved_at IS NULL)"""

_decode_runs = msgspec.json.Decoder(dict[int, RuleRun]).decode
_decode_spec = msgspec.json.Decoder(RuleSpec).decode


def pass_if_idle(now: int) -> bool:
    """If so, this counts as an evaluation."""
    if not is_idle(now):
        return False
    with short_transaction():
        sql.execute("UPDATE alerts_evaluation SET evaluated_at = %s", [now])
    return True


def is_idle(now: int) -> bool:
    """No alert is active, and no rule could start one."""
    rows = sql.fetch(_AT_REST)
    if not rows:
        return False
    runs = _decode_runs(rows[0][0])
    return all(pk is None or _can_wait(runs.get(pk), revision, definition, now) for _, pk, revision, definition in rows)


def _can_wait(run: RuleRun | None, revision: int, definition: str, now: int) -> bool:
    if run is None or run.revision != revision or run.problem:
        return False
    spec = _decode_spec(definition)
    condition = CONDITIONS[spec.condition]
    return 0 <= now - run.at < condition.period_ms or not condition.may_have_subjects(spec)
