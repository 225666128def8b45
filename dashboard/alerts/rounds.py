"""The periodic task: read the file, evaluate the rules, and send what is due."""

import threading
from functools import partial

from dashboard import clock
from dashboard.alerts import background
from dashboard.alerts.couriers import deliver_to, receivers_due
from dashboard.alerts.evaluation import evaluate
from dashboard.alerts.file_sync import sync_file
from dashboard.alerts.heartbeat import claim_heartbeat, send_heartbeat
from dashboard.alerts.idleness import pass_if_idle

PERIOD_SECONDS = 2

_evaluating = threading.Lock()


def run_round() -> None:
    """Safe to run twice or at the same time. It keeps nothing but in the store, so a lost run costs only time."""
    try:
        if _evaluating.acquire(blocking=False):  # Slow runs must not pile up.
            try:
                sync_file(clock.now())
                if not pass_if_idle(clock.now()):
                    evaluate(clock.now())
            finally:
                _evaluating.release()
    finally:
        for receiver in receivers_due(clock.now()):
            background.start_once(receiver, partial(deliver_to, receiver))
    if claim_heartbeat(clock.now()):
        background.start_once("heartbeat", partial(send_heartbeat, clock.now()))
