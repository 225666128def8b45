"""What the store says of the processes that use it. It needs Django set up, and the store migrated."""

from collections.abc import Iterator

from django.conf import settings

from coreatlas.doctor.checks import Check
from coreatlas.output import utc_text
from cpumodel.alert_shapes import AlertingStatus
from cpumodel.moments import SECOND
from cpumodel.text import counted, listed
from dashboard.alerts.status import current_status
from dashboard.history.models import Replica

_ALIVE_MS = 15 * SECOND
_CLOCKS_APART_MS = 5 * SECOND


def check_processes(now: int, has_workers: bool) -> Iterator[Check]:
    beats = list(Replica.objects.filter(alive_at__gt=now - _ALIVE_MS).values_list("alive_at", flat=True))
    yield _of_replicas(beats, now)
    status = current_status(now)
    yield _of_jobs(status, has_workers, is_served=bool(beats))
    yield from _of_alerts(status)


def _of_replicas(beats: list[int], now: int) -> Check:
    if not beats:
        return Check("web", "warning", "No `coreatlas serve` is running on this store.", "Start one, or see its log.")
    if (ahead := max(beats) - now) > _CLOCKS_APART_MS:
        message = f"A web process's clock is {ahead // SECOND} s ahead of this one."
        return Check("web", "warning", message, "Run NTP on every machine.")
    return Check("web", "ok", f"{counted(len(beats), 'replica')} running.")


def _of_jobs(status: AlertingStatus, has_workers: bool, is_served: bool) -> Check:
    last = utc_text(status.evaluated_at)
    if not status.late:
        return Check("jobs", "ok", f"The periodic jobs run in {status.runs_in}. Last run: {last}.")
    if not (settings.REDIS_URL or is_served):
        return Check("jobs", "unchecked", "The periodic jobs run in `coreatlas serve`, which is not running.")
    remedy = "Start `celery -A dashboard beat` with the same settings, or see its log and the worker's."
    if not has_workers:
        remedy = "Start a worker, and then see whether beat runs." if settings.REDIS_URL else "See serve's log."
    return Check("jobs", "error", f"The periodic jobs do not run, so no alert is raised. Last run: {last}.", remedy)


def _of_alerts(status: AlertingStatus) -> Iterator[Check]:
    # Lateness is listed first, and the check of the jobs has told of it.
    problems = status.problems[1:] if status.late else status.problems
    if status.file_problem:
        yield Check("alerts", "error", status.file_problem, "Try the file with `coreatlas check-alerts`.")
    for problem in problems:
        yield Check("alerts", "error", problem, "See the Alerts page, where a receiver can be tested.")
    if status.unheard_rules:
        yield Check("alerts", "warning", f"Nobody is told of {listed(status.unheard_rules)}.", "Add a receiver.")
    elif not (status.problems or status.file_problem):
        yield Check("alerts", "ok", f"{counted(status.waiting_deliveries, 'message')} waiting to be sent.")
