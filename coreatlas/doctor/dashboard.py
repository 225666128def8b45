"""The dashboard's checks in order. One that another's failure rules out is unchecked, and says so."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import Error, connection

from coreatlas.doctor.broker import check_redis, check_workers
from coreatlas.doctor.checks import Check
from coreatlas.doctor.database import check_database, check_folder, failed_query
from coreatlas.doctor.settings import data_folder, load_settings
from dashboard import clock


def check_dashboard(data_dir: str | None) -> Iterator[Check]:
    folder = data_folder(data_dir)
    with tempfile.TemporaryDirectory(prefix="coreatlas-doctor-") as stand_in:
        is_loaded, checks = load_settings(folder, stand_in)
        yield from (*checks, check_folder(folder))
        if is_loaded:
            yield from _services(folder)
            yield from _token_review()
            connection.close()
        else:
            yield Check("database", "unchecked", "It, Redis and the processes are checked once the settings are valid.")


def _services(folder: Path) -> Iterator[Check]:
    checks = list(check_database(folder))
    if settings.REDIS_URL:
        checks.append(redis := check_redis(settings.REDIS_URL))
        checks.append(Check("workers", "unchecked", "They need Redis.") if redis.status == "error" else check_workers())
    yield from checks
    passed = {check.name for check in checks if check.status == "ok"}
    if "migrations" not in passed:
        yield Check("jobs", "unchecked", "They and the web processes are checked once the store is up to date.")
        return
    from coreatlas.doctor.processes import check_processes

    try:
        yield from check_processes(clock.now(), has_workers="workers" in passed)
    except Error as error:
        yield failed_query(error)


def _token_review() -> Iterator[Check]:
    """Naming the agents' service account is what tells the dashboard to ask a cluster."""
    from dashboard.signin.agents import reviewer

    try:
        pods = reviewer()
    except ImproperlyConfigured as error:
        remedy = "Mount the pod's service account token, or set COREATLAS_TOKEN_REVIEW_KUBECONFIG."
        yield Check("cluster-token-review", "error", f"{str(error).rstrip('.')}.", remedy)
        return
    if pods:
        from coreatlas.doctor.cluster import check_token_review

        yield check_token_review(pods.api)
