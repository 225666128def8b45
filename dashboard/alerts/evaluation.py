"""One run over all rules. It reads without a lock, and then commits alerts and their messages together."""

import logging
from collections.abc import Sequence
from typing import NamedTuple

from django.db import Error

from cpumodel.alert_shapes import RuleSpec
from cpumodel.codec import to_builtins
from cpumodel.moments import MINUTE, SECOND
from dashboard.alerts import lifecycle
from dashboard.alerts.announcing import announce, is_refresh_due
from dashboard.alerts.conditions import CONDITIONS
from dashboard.alerts.conditions.fleet import Fleet
from dashboard.alerts.conditions.reading import Reading, Verdict
from dashboard.alerts.defaults import last_evaluation
from dashboard.alerts.models import Alert, Evaluation, Rule
from dashboard.alerts.storing import Changes, standing
from dashboard.alerts.telling import accounts_of
from dashboard.history.locks import short_transaction

logger = logging.getLogger(__name__)

LATE_MS = MINUTE
_REST_MS_PER_ALERT = 25  # A run takes under a hundredth of that.
_SHORTEST_REST_MS = 2 * SECOND  # The time between two rounds.
_LONGEST_REST_MS = 30 * SECOND


class RuleRun(NamedTuple):
    """A rule whose alerts are all firing steadily need not run again for `rest_ms`, while its `mark` stays the same."""

    revision: int
    at: int
    problem: str | None
    mark: str | None = None
    rest_ms: int = 0


def evaluate(now: int) -> bool:
    """False if another run finished meanwhile, whose result then stands."""
    last, fleet = last_evaluation(), Fleet(now)
    rules = {rule.pk: rule for rule in Rule.objects.prefetch_related("receivers")}
    runs = {pk: RuleRun(*run) for pk, rule in rules.items() if rule.is_enabled and (run := last.rules.get(str(pk)))}
    resting = [pk for pk, run in runs.items() if _may_rest(rules[pk], run, now)]
    alerts = list(Alert.objects.filter(resolved_at=None).exclude(rule_id__in=resting).order_by("pk"))
    before = {alert.pk: standing(alert) for alert in alerts}
    alerting = fleet.among({alert.node_id for alert in alerts if alert.node_id is not None})
    for alert in alerts:
        if reason := _why_void(alert, rules.get(alert.rule_id), alerting):
            lifecycle.end(alert, now, reason)
    for pk, rule in rules.items():
        if rule.is_enabled and pk not in resting:
            runs[pk] = _run_if_due(rule, runs.get(pk), alerts, fleet)
    changes = Changes(alerts, before)
    with short_transaction():
        unchanged = Evaluation.objects.filter(pk=last.pk, number=last.number)
        if not unchanged.update(number=last.number + 1, evaluated_at=now, rules=runs):
            return False
        changes.write()
        announce([alert for alert in alerts if alert.fired_at], rules, now, is_complete=not resting)
    return True


def _may_rest(rule: Rule, run: RuleRun, now: int) -> bool:
    is_recent = run.revision == rule.revision and 0 < now - run.at < run.rest_ms
    return is_recent and run.mark == _mark(rule) and not is_refresh_due(now)


def _mark(rule: Rule) -> str | None:
    mark = CONDITIONS[rule.spec.condition].mark
    return mark(rule.spec) if mark else None


def _why_void(alert: Alert, rule: Rule | None, fleet: Fleet) -> str | None:
    if rule is None or not rule.is_enabled:
        return f"The rule was {'deleted' if rule is None else 'switched off'}."
    if alert.node_id is not None and alert.node_id not in fleet.nodes:
        return "The node was removed from the cluster."
    return None


def _run_if_due(rule: Rule, previous: RuleRun | None, alerts: list[Alert], fleet: Fleet) -> RuleRun:
    period_ms = CONDITIONS[rule.spec.condition].period_ms
    waited_ms = fleet.now - previous.at if previous else -1
    if previous and previous.revision == rule.revision and 0 <= waited_ms < period_ms:
        return previous
    was_watched = 0 <= waited_ms <= period_ms + LATE_MS and not (previous and previous.problem)
    active = [alert for alert in alerts if alert.rule_id == rule.pk and not alert.resolved_at]
    rest_ms = min(len(active) * _REST_MS_PER_ALERT, _LONGEST_REST_MS)
    try:
        mark = _mark(rule) if rest_ms > _SHORTEST_REST_MS else None  # Before the run, so that it misses nothing.
        new = _run(rule, active, fleet, was_watched)
    except Error:
        raise
    except Exception as error:  # One rule's failure must not stop the others.
        if not (previous and previous.problem):
            logger.exception("could not evaluate the alert rule %r", rule.name)
        return RuleRun(rule.revision, fleet.now, f"It failed with {type(error).__name__}; the log has more.")
    alerts += new
    is_steady = mark is not None and not any(a.state == "pending" or a.clear_since for a in (*active, *new))
    return RuleRun(rule.revision, fleet.now, None, mark, rest_ms if is_steady else 0)


def _run(rule: Rule, active: list[Alert], fleet: Fleet, was_watched: bool) -> list[Alert]:
    """Moves the rule's alerts on, and returns its new ones."""
    spec, now = rule.spec, fleet.now
    unedited = {alert.key for alert in active if alert.rule_revision == rule.revision}
    readings = {reading.key: reading for reading in CONDITIONS[spec.condition].read(spec, fleet, unedited)}
    breaches = {key: reading for key, reading in readings.items() if reading.verdict is Verdict.BREACHED}
    new = _started(rule, [breaches[key] for key in breaches.keys() - {alert.key for alert in active}], now)
    alerts = [*active, *new]
    retold = [breaches[a.key] for a in alerts if a.key in breaches and _has_more_to_tell(a, breaches[a.key], spec, now)]
    accounts = accounts_of(retold)
    for alert in alerts:
        if alert.key in accounts:
            link = {"url": alert.account["url"]} if alert.fired_at else {}  # It stays at the moment of firing.
            alert.account = {**to_builtins(accounts[alert.key]), **link}
        if alert.key not in readings and alert.rule_revision != rule.revision:
            lifecycle.end(alert, now, "The rule was changed.")
        else:
            lifecycle.advance(alert, spec, readings.get(alert.key), now, was_watched)
            alert.rule_revision = rule.revision
    return new


def _has_more_to_tell(alert: Alert, reading: Reading, spec: RuleSpec, now: int) -> bool:
    is_about_to_fire = alert.state == "pending" and lifecycle.has_lasted(alert, spec, now)
    return not alert.account or is_about_to_fire or alert.account["message"] != reading.message


def _started(rule: Rule, readings: Sequence[Reading], now: int) -> list[Alert]:
    if not readings:
        return []
    lately = Alert.objects.filter(rule_id=rule.pk, resolved_at__gt=now - lifecycle.RELAPSE_MS)
    relapses = set(lately.values_list("key", flat=True))
    ordered = sorted(readings, key=lambda reading: (reading.node or "", reading.message))
    return [lifecycle.start(rule, reading, now, reading.key in relapses) for reading in ordered]
