"""The Celery application: `celery -A dashboard worker` and `celery -A dashboard beat`."""

import os

import django
from celery import Celery, signals
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "dashboard.settings")
django.setup()

# Models need Django set up.
from dashboard.alerts import background  # noqa: E402
from dashboard.jobs.tasks import TASKS, Task, run_task  # noqa: E402
from dashboard.operations.workers import prepare_celery  # noqa: E402

_LEAST_EXPIRY_SECONDS = 30  # Expiry goes by the worker's clock, which may be ahead of beat's.

if not settings.REDIS_URL:
    # Celery would otherwise fall back to a broker on localhost that nobody chose.
    raise ImproperlyConfigured("Celery needs COREATLAS_REDIS_URL. Without it, `coreatlas serve` runs the jobs itself.")

app = Celery("coreatlas", broker=settings.REDIS_URL)
app.set_default()
app.conf.update(
    task_ignore_result=True,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    worker_cancel_long_running_tasks_on_connection_loss=False,
    # A thread for each task and one to spare, so that upkeep never holds up alerts.
    worker_pool="threads",
    worker_concurrency=len(TASKS) + 1,
    beat_scheduler="dashboard.jobs.scheduler:QuietScheduler",
    beat_schedule={
        task.name: {
            "task": f"coreatlas.{task.name}",
            "schedule": task.period_seconds,
            "options": {"expires": max(task.period_seconds, _LEAST_EXPIRY_SECONDS)},
        }
        for task in TASKS
    },
)
prepare_celery()


def _register(task: Task) -> None:
    def run() -> None:
        run_task(task)

    app.task(run, name=f"coreatlas.{task.name}")


def _finish_sending(**_: object) -> None:
    background.stop()


for each in TASKS:
    _register(each)
signals.worker_shutting_down.connect(lambda **_: background.stopping.set(), weak=False)
signals.worker_shutdown.connect(_finish_sending)
signals.worker_process_shutdown.connect(_finish_sending)
