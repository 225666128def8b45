"""Runs the tasks inside `serve` where there is no Redis for Celery."""

import threading
import time

from django.conf import settings
from django.db import connection

from dashboard.alerts import background
from dashboard.jobs.tasks import TASKS, run_task

_STOP_SECONDS = 15


class JobTimer:
    """Tasks of one period share a thread, so that upkeep never holds up alerts."""

    def __init__(self) -> None:
        periods = {task.period_seconds for task in TASKS}
        self._threads = [threading.Thread(target=_run, args=(period,), name="jobs", daemon=True) for period in periods]

    def start(self) -> None:
        if not settings.REDIS_URL:
            for thread in self._threads:
                thread.start()

    def stop(self) -> None:
        deadline = time.monotonic() + _STOP_SECONDS  # A store that hangs does not hold up the stop.
        background.stop()
        for thread in self._threads:
            if thread.is_alive():
                thread.join(max(0, deadline - time.monotonic()))


def _run(period_seconds: float) -> None:
    tasks = [task for task in TASKS if task.period_seconds == period_seconds]
    while not background.stopping.is_set():
        began = time.monotonic()
        for task in tasks:
            run_task(task)
        # Never less rest than work, so that slow runs leave the process to its sockets half of the time.
        took = time.monotonic() - began
        background.stopping.wait(max(period_seconds - took, took))
    connection.close()
