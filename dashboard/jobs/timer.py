"""Runs the jobs inside `serve` where there is no Redis for Celery."""

import logging
import threading

from django.conf import settings
from django.db import connection

from dashboard.jobs.upkeep import JOBS, PERIOD_SECONDS, run_job

logger = logging.getLogger(__name__)


class JobTimer:
    def __init__(self) -> None:
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="jobs", daemon=True)

    def start(self) -> None:
        if not settings.REDIS_URL:
            self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        if self._thread.is_alive():
            self._thread.join()

    def _run(self) -> None:
        while not self._stopping.is_set():
            for name, step in JOBS.items():
                try:
                    run_job(step, self._stopping.is_set)
                except Exception:
                    logger.exception("the job %s failed, and will be tried again", name)
                finally:
                    connection.close()
            self._stopping.wait(PERIOD_SECONDS)
