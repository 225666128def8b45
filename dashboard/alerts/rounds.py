"""The periodic task: read the file, evaluate the rules, and send what is due."""

import threading
from functools import partial

from django.conf import settings

from dashboard import clock
from dashboard.alerts import background
from dashboard.alerts.couriers import deliver_to, receivers_due
from dashboard.alerts.evaluation import LATE_MS, evaluate
from dashboard.alerts.file_sync import sync_file
from dashboard.alerts.heartbeat import claim_heartbeat, send_heartbeat
from dashboard.history import sql

PERIOD_SECONDS = 2

_UNUSED = """SELECT 1 FROM alerts_evaluation WHERE evaluated_at BETWEEN %s AND %s
    AND NOT EXISTS (SELECT 1 FROM alerts_rule WHERE is_enabled)
    AND NOT EXISTS (SELECT 1 FROM alerts_alert WHERE resolved_at IS NULL)
    AND NOT EXISTS (SELECT 1 FROM alerts_receiver)"""

_evaluating = threading.Lock()


def run_round() -> None:
    """Safe to run twice or at the same time. It keeps nothing but in the store, so a lost run costs only time."""
    if _is_unused(clock.now()):
        return
    try:
        if _evaluating.acquire(blocking=False):  # Slow runs must not pile up.
            try:
                sync_file(clock.now())
                evaluate(clock.now())
            finally:
                _evaluating.release()
    finally:
        for receiver in receivers_due(clock.now()):
            background.start_once(receiver, partial(deliver_to, receiver))
    if claim_heartbeat(clock.now()):
        background.start_once("heartbeat", partial(send_heartbeat, clock.now()))


def _is_unused(now: int) -> bool:
    """Where alerting is not used, a round is needed only now and then, to show that it would work."""
    is_set_up = settings.ALERTS_FILE or settings.HEARTBEAT_URL
    return not is_set_up and sql.fetch_one(_UNUSED, [now - LATE_MS // 2, now]) is not None
