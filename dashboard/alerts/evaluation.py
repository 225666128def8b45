"""One run over all rules. It reads without a lock, and then commits alerts and their messages together."""

import logging
from collections.abc import Iterator, Sequence
from copy import copy
from typing import NamedTuple

from django.db import Error, transaction

from cpumodel.codec import to_builtins
from cpumodel.moments import MINUTE
from dashboard.alerts import lifecycle
from dashboard.alerts.announcing import announce
from dashboard.alerts.conditions import CONDITIONS
from dashboard.alerts.conditions.fleet import Fleet
from dashboard.alerts.conditions.reading import Reading, Verdict
from dashboard.alerts.defaults import last_evaluation
from dashboard.alerts.models import Alert, Evaluation, Rule
from dashboard.alerts.shapes import RuleSpec
from dashboard.alerts.telling import accounts_of

logger = logging.getLogger(__name__)

LATE_MS = MINUTE
# Those that an evaluation may change. The API writes the acknowledgement meanwhile, so whole rows are never saved.
_FIELDS = (
    *("rule_revision", "severity", "escalated_from", "account", "state", "is_stale", "counted_from", "fired_at"),
    *("clear_since", "resolved_at", "resolution"),
)


class RuleRun(NamedTuple):
    revision: int
    at: int
    problem: str | None


def evaluate(now: int) -> bool:
    """False if another run finished meanwhile, whose result then stands."""
    last, fleet = last_evaluation(), Fleet(now)
    rules = {rule.pk: rule for rule in Rule.objects.prefetch_related("receivers")}
    before = {alert.pk: alert for alert in Alert.objects.filter(resolved_at=None).order_by("pk")}
    alerts = [copy(alert) for alert in before.values()]
    for alert in alerts:
        if reason := _why_void(alert, rules.get(alert.rule_id), fleet):
            lifecycle.end(alert, now, reason)
    runs = {}
    for rule in rules.values():
        if rule.is_enabled:
            previous = RuleRun(*stored) if (stored := last.rules.get(str(rule.pk))) else None
            runs[str(rule.pk)] = _run_if_due(rule, previous, alerts, fleet)
    with transaction.atomic():
        unchanged = Evaluation.objects.filter(pk=last.pk, number=last.number)
        if not unchanged.update(number=last.number + 1, evaluated_at=now, rules=runs):
            return False
        announce(list(_store(alerts, before)), rules, now)
    return True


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
    try:
        alerts += _run(rule, [a for a in alerts if a.rule_id == rule.pk and not a.resolved_at], fleet, was_watched)
    except Error:
        raise
    except Exception as error:  # One rule's failure must not stop the others.
        if not (previous and previous.problem):
            logger.exception("could not evaluate the alert rule %r", rule.name)
        return RuleRun(rule.revision, fleet.now, f"It failed with {type(error).__name__}; the log has more.")
    return RuleRun(rule.revision, fleet.now, None)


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


def _store(alerts: list[Alert], before: dict[int, Alert]) -> Iterator[Alert]:
    """Yields those that have fired. One that ends before it fires leaves no trace."""
    Alert.objects.bulk_create([alert for alert in alerts if alert.pk is None], batch_size=200)
    for alert in alerts:
        was = before.get(alert.pk, alert)
        if alert.resolved_at and not alert.fired_at:
            alert.delete()
            continue
        changed = [name for name in _FIELDS if getattr(alert, name) != getattr(was, name)]
        if was.fired_at and "severity" in changed:  # It got worse, which everyone must hear anew.
            alert.is_worse_than_told = True
            alert.acknowledged_by, alert.acknowledged_at, alert.acknowledgement = None, None, ""
            changed += ["is_worse_than_told", "acknowledged_by", "acknowledged_at", "acknowledgement"]
        alert.save(update_fields=changed)
        if alert.fired_at:
            yield alert
