"""Whether alerts would arrive."""

from collections.abc import Iterator

from django.conf import settings
from django.db.models import Count, Max, Min, Value
from django.db.models.functions import Coalesce

from cpumodel.alert_shapes import AlertingStatus, Heartbeat
from cpumodel.moments import DAY, MINUTE, rfc3339
from dashboard.alerts.announcing import receivers_of
from dashboard.alerts.describing import time_or_none
from dashboard.alerts.evaluation import LATE_MS, RuleRun
from dashboard.alerts.models import Alert, Delivery, Evaluation, Receiver, Rule
from dashboard.alerts.silences import Silencer
from dashboard.history.documents import present_nodes

_STUCK_MS = 15 * MINUTE
_UNNOTICED_MS = 3 * MINUTE


def current_status(now: int) -> AlertingStatus:
    """It writes nothing."""
    last = Evaluation.objects.first() or Evaluation()
    active = Alert.objects.filter(resolved_at=None)
    numbers = active.aggregate(active=Count("pk"), firing=Count("fired_at"))
    waiting = Delivery.objects.filter(state="waiting").aggregate(number=Count("pk"), oldest=Min("created_at"))
    receivers, rules = list(Receiver.objects.all()), Rule.objects.filter(is_enabled=True).prefetch_related("receivers")
    heartbeat = Heartbeat(time_or_none(last.heartbeat_sent_at), last.heartbeat_problem)
    failing = sorted((one.name, one.error) for one in receivers if one.error and one.is_enabled)
    return AlertingStatus(
        runs_in="celery" if settings.REDIS_URL else "serve",
        evaluated_at=time_or_none(last.evaluated_at),
        late=_is_late(last, now),
        pending=numbers["active"] - numbers["firing"],
        firing=numbers["firing"],
        unattended=Silencer(now).count_uncovered(active.exclude(fired_at=None).filter(acknowledged_at=None)),
        waiting_deliveries=waiting["number"],
        oldest_waiting_at=time_or_none(waiting["oldest"]),
        failed_deliveries=Delivery.objects.filter(state="failed", finished_at__gt=now - DAY)
        .exclude(kind="test")
        .count(),
        unheard_rules=sorted(rule.name for rule in rules if not receivers_of(rule, receivers)),
        file_problem=last.file_problem,
        problems=[*breakdowns(last, now), *(f"The receiver {name} fails. {error}" for name, error in failing)],
        heartbeat=None if last.heartbeat_tried_at is None else heartbeat,
    )


def breakdowns(last: Evaluation, now: int) -> Iterator[str]:
    """What keeps alerts from being raised or heard, and so withholds the heartbeat."""
    if _is_late(last, now):
        cure = "Check Celery's worker and beat, and Redis." if settings.REDIS_URL else "See the log of `serve`."
        yield f"The rules have {'not been evaluated lately' if last.evaluated_at else 'never been evaluated'}. {cure}"
    problems = {int(rule): RuleRun(*run).problem for rule, run in last.rules.items() if RuleRun(*run).problem}
    for rule in Rule.objects.filter(pk__in=problems, is_enabled=True):
        yield f"The rule {rule.name} cannot be evaluated. {problems[rule.pk]}"
    # A node that stops reporting is marked silent within a minute, but only by a dashboard that is running.
    heard_at = present_nodes().exclude(stream="").filter(is_silent=False).aggregate(at=Max("heard_at"))["at"]
    if heard_at is not None and now - heard_at > _UNNOTICED_MS:
        yield f"Nothing from the nodes has been stored since {rfc3339(heard_at)}. Check the dashboard's web process."
    given_up = Delivery.objects.filter(state="failed", receiver__is_enabled=True).exclude(kind="test")
    since_it_worked = given_up.filter(finished_at__gte=Coalesce("receiver__delivered_at", Value(0)))
    for name in sorted(set(since_it_worked.values_list("receiver__name", flat=True))):
        yield f"A message to {name} was given up, and none has arrived since."
    stuck = Delivery.objects.filter(state="waiting", receiver__is_enabled=True, created_at__lt=now - _STUCK_MS)
    for name in sorted(set(stuck.values_list("receiver__name", flat=True))):
        yield f"A message to {name} has waited for over {_STUCK_MS // MINUTE} minutes."


def _is_late(last: Evaluation, now: int) -> bool:
    return last.evaluated_at is None or now - last.evaluated_at > LATE_MS
