"""Celery's beat, without a file and without a flood in the log while Redis is away."""

import logging
from typing import Any

from celery.beat import Scheduler, SchedulingError

from dashboard.pulse import pulse
from dashboard.sparing_log import SparingLog

_log = SparingLog(logging.getLogger(__name__))


class QuietScheduler(Scheduler):  # type: ignore[misc]
    """Its schedule is in memory, since nothing depends on when a task last ran."""

    def apply_entry(self, entry: Any, producer: Any = None) -> None:
        try:
            self.apply_async(entry, producer=producer, advance=False)
            pulse()
        except SchedulingError as error:
            _log.warning("cannot hand tasks to Redis, and will keep trying: %s", error.__context__ or error)
