"""Roll-ups and retention, in short transactions."""

import time
from collections.abc import Callable

from dashboard import clock
from dashboard.alerts import retention as alerts
from dashboard.audit import retention as audit
from dashboard.history import retention as history
from dashboard.usage.roll_up import roll_up_one

PERIOD_SECONDS = 60
_BUDGET_SECONDS = 25  # What is left waits for the next run, so that runs do not pile up.

Step = Callable[[int], bool]
JOBS: dict[str, Step] = {
    "roll_up_usage": roll_up_one,
    "apply_retention": history.expire_some,
    "expire_alerts": alerts.expire_some,
    "expire_audit_log": audit.expire_some,
}


def run_job(step: Step, should_stop: Callable[[], bool] = lambda: False) -> int:
    """Repeat a step while it finds work. Returns how often it did."""
    now, deadline, done = clock.now(), time.monotonic() + _BUDGET_SECONDS, 0
    while (began := time.monotonic()) < deadline and not should_stop() and step(now):
        done += 1
        # SQLite's write lock has no queue. Resting as long as the step took lets ingest have it.
        time.sleep(time.monotonic() - began)
    return done
