"""The Celery application: `celery -A dashboard worker` and `celery -A dashboard beat`."""

import os

import django
from celery import Celery
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "dashboard.settings")
django.setup()

from dashboard.jobs.upkeep import JOBS, PERIOD_SECONDS, run_job  # noqa: E402  Models need Django set up.

if not settings.REDIS_URL:
    # Celery would otherwise fall back to a broker on localhost that nobody chose.
    raise ImproperlyConfigured("Celery needs COREATLAS_REDIS_URL. Without it, `coreatlas serve` runs the jobs itself.")

app = Celery("coreatlas", broker=settings.REDIS_URL)
app.set_default()
app.conf.update(
    task_ignore_result=True,
    broker_connection_retry_on_startup=True,
    beat_schedule_filename=str(settings.DATA_DIR / "beat-schedule"),
    beat_schedule={
        name: {"task": f"coreatlas.{name}", "schedule": PERIOD_SECONDS, "options": {"expires": PERIOD_SECONDS}}
        for name in JOBS
    },
)


def _register(name: str) -> None:
    def task() -> int:
        return run_job(JOBS[name])

    app.task(task, name=f"coreatlas.{name}")


for job in JOBS:
    _register(job)
