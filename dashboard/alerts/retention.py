"""Removes old alerts, silences and messages, a little at a time."""

from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from cpumodel.moments import DAY
from dashboard.alerts.models import Alert, Delivery, Silence
from dashboard.history.locks import short_transaction
from dashboard.history.retention import horizon

_LOG_MS = 30 * DAY
_ROWS_PER_STEP = 500


def expire_some(now: int) -> bool:
    # The message that told of an alert's start is needed at its end.
    lasting = Alert.objects.filter(resolved_at=None, rule_id=OuterRef("rule_id"), fired_at__lte=OuterRef("finished_at"))
    due: list[QuerySet[Any]] = [
        Delivery.objects.filter(created_at__lt=now - _LOG_MS).exclude(Exists(lasting), kind="firing"),
        Alert.objects.filter(resolved_at__lt=horizon(now)),
        Silence.objects.filter(expires_at__lt=horizon(now)),
    ]
    for rows in due:
        if ids := list(rows.values_list("pk", flat=True)[:_ROWS_PER_STEP]):
            with short_transaction():
                rows.filter(pk__in=ids).delete()
            return True
    return False
