"""What the store says of the processes that use it. It needs Django set up, and the store migrated."""

from collections.abc import Iterator

from django.conf import settings

from coreatlas.doctor.checks import Check
from cpumodel.moments import SECOND
from cpumodel.text import counted, listed
from dashboard.alerts.status import current_status
from dashboard.history.models import Replica

_ALIVE_MS = 15 * SECOND
_CLOCKS_APART_MS = 5 * SECOND


def check_processes(now: int, has_workers: bool) -> Iterator[Check]:
    alive = list(Replica.objects.filter(alive_at__gt=now - _ALIVE_MS).values_list("alive_at", flat=True))
    if not alive:
        yield Check("web", "warning", "No `coreatlas serve` is running on this store.", "Start one, or see its log.")
    elif (ahead := max(alive) - now) > _CLOCKS_APART_MS:
        message = f"A web process's clock is {ahead // SECOND} s ahead of this one."
        yield Check("web", "warning", message, "Run NTP on every machine.")
    else:
        yield Check("web", "ok", f"{counted(len(alive), 'replica')} running.")

    status = current_status(now)
    last = f"{status.evaluated_at:%Y-%m-%dT%H:%M:%SZ}" if status.evaluated_at else "never"
    if not status.is_late:
        yield Check("jobs", "ok", f"The periodic jobs run in {status.runs_in}. Last run: {last}.")
    elif settings.REDIS_URL or alive:
        remedy = "Start `celery -A dashboard beat` with the same settings, or see its log and the worker's."
        if not has_workers:
            remedy = "Start a worker, and then see whether beat runs." if settings.REDIS_URL else "See serve's log."
        yield Check("jobs", "error", f"The periodic jobs do not run, so no alert is raised. Last run: {last}.", remedy)
    else:
        yield Check("jobs", "unchecked", "The periodic jobs run in `coreatlas serve`, which is not running.")

    problems = status.problems[status.is_late :]  # The first then says what `jobs` has said.
    if status.file_problem:
        yield Check("alerts", "error", status.file_problem, "Try the file with `coreatlas check-alerts`.")
    for problem in problems:
        yield Check("alerts", "error", problem, "See the Alerts page, where a receiver can be tested.")
    if status.unheard_rules:
        yield Check("alerts", "warning", f"Nobody is told of {listed(status.unheard_rules)}.", "Add a receiver.")
    elif not (problems or status.file_problem or status.is_late):
        yield Check("alerts", "ok", f"{counted(status.waiting_deliveries, 'message')} waiting to be sent.")
