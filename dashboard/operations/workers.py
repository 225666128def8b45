"""Makes Celery's worker and beat start as every command does."""

import grp
import logging
import os
import sys
import time
import warnings
from typing import Any

from celery import signals
from celery.exceptions import SecurityWarning
from django.db import OperationalError, connection

from dashboard.operations.errors import StoreError
from dashboard.operations.locks import mark_in_use
from dashboard.operations.schema import migrate

logger = logging.getLogger(__name__)

_RETRY_SECONDS = 2


def prepare_celery() -> None:
    """By signals, so that `celery inspect` and a mere import of the application touch no store."""
    signals.setup_logging.connect(_keep_our_logging)
    signals.celeryd_init.connect(_open_store)
    signals.beat_init.connect(_open_store)
    signals.celeryd_init.connect(_trust_unnamed_group)


def _trust_unnamed_group(**_: Any) -> None:
    """Celery says that it runs as root wherever its group has no name, as in our image."""
    try:
        grp.getgrgid(os.getgid())
    except KeyError:
        if os.getuid() and os.geteuid():
            warnings.filterwarnings("ignore", category=SecurityWarning)


def _keep_our_logging(loglevel: int | None = None, **_: Any) -> None:
    """With a receiver for this signal, Celery leaves the handlers alone. `--loglevel info` still shows its tasks."""
    if loglevel and loglevel <= logging.INFO:
        logging.getLogger("celery").setLevel(logging.INFO)


def _open_store(**_: Any) -> None:
    """An outage is waited out, as Celery does for its broker."""
    last_cause = None
    while True:
        try:
            mark_in_use()
            migrate()
            return
        except StoreError as error:
            if connection.vendor == "sqlite" or not isinstance(error.__cause__, OperationalError):
                logger.critical("%s", error)
                sys.exit(2)  # Celery would log any other exception, and go on.
            if str(error) != last_cause:
                logger.warning("%s; trying again every %d s", error, _RETRY_SECONDS)
            last_cause = str(error)
        finally:
            connection.close()  # The worker's children must not inherit it.
        time.sleep(_RETRY_SECONDS)
