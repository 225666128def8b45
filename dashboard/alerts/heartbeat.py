"""Tells a dead man's switch, once a minute, that alerts would arrive."""

from django.conf import settings

from cpumodel.moments import MINUTE
from dashboard.alerts.defaults import last_evaluation
from dashboard.alerts.models import Evaluation
from dashboard.alerts.status import breakdowns
from dashboard.alerts.transports import http
from dashboard.alerts.transports.base import DeliveryError
from dashboard.history import sql
from dashboard.history.locks import short_update


def claim_heartbeat(now: int) -> bool:
    """Whether one is due, and this caller is to send it."""
    (tried_at,) = sql.fetch_one("SELECT heartbeat_tried_at FROM alerts_evaluation") or (None,)
    if tried_at is None and not settings.HEARTBEAT_URL:
        return False
    unchanged = Evaluation.objects.filter(heartbeat_tried_at=tried_at)
    if not settings.HEARTBEAT_URL:
        short_update(unchanged, heartbeat_tried_at=None, heartbeat_sent_at=None, heartbeat_problem=None)
        return False
    is_due = tried_at is None or abs(now - tried_at) >= MINUTE
    return is_due and bool(short_update(unchanged, heartbeat_tried_at=now))


def send_heartbeat(now: int) -> None:
    if breakdown := next(breakdowns(last_evaluation(), now), None):
        short_update(Evaluation.objects.all(), heartbeat_problem=f"It is withheld. {breakdown}")
        return
    try:
        http.request(settings.HEARTBEAT_URL or "", None)
    except DeliveryError as error:
        short_update(Evaluation.objects.all(), heartbeat_problem=str(error))
    else:
        short_update(Evaluation.objects.all(), heartbeat_sent_at=now, heartbeat_problem=None)
