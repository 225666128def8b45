"""Everything that runs periodically. Each task is safe to run twice or at the same time."""

import logging
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from dashboard.alerts import background, rounds
from dashboard.connections import brief_connection
from dashboard.jobs import upkeep
from dashboard.sparing_log import SparingLog

_log = SparingLog(logging.getLogger(__name__))


class Task(NamedTuple):
    name: str
    period_seconds: float
    work: Callable[[], object]


TASKS = [
    Task("alert", rounds.PERIOD_SECONDS, rounds.run_round),
    *(
        Task(name, upkeep.PERIOD_SECONDS, partial(upkeep.run_job, step, background.stopping.is_set))
        for name, step in upkeep.JOBS.items()
    ),
]


def run_task(task: Task) -> None:
    try:
        with brief_connection():
            task.work()
    except Exception as error:
        _log.failure(error, "the task %s failed, and will be tried again", task.name)
