"""Threads for what waits on the network, so that it holds up neither evaluation nor Celery's pool."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import closing

from django.db import connection

from dashboard.sparing_log import SparingLog

stopping = threading.Event()

_log = SparingLog(logging.getLogger(__name__))
_threads: dict[object, threading.Thread] = {}


def start_once(key: object, work: Callable[[], None]) -> None:
    """Unless this process is still at that work."""

    def run() -> None:
        try:
            with closing(connection):
                work()
        except Exception as error:
            _log.failure(error, "could not finish sending alerts, and will try again")
        finally:
            del _threads[key]

    thread = threading.Thread(target=run, name="alerts", daemon=True)
    if not stopping.is_set() and _threads.setdefault(key, thread) is thread:
        thread.start()


def stop(within_seconds: float = 10) -> None:
    """Let the messages that are on their way arrive, so that they need not be sent again."""
    stopping.set()
    deadline = time.monotonic() + within_seconds
    for thread in list(_threads.values()):
        if thread.is_alive():
            thread.join(max(0, deadline - time.monotonic()))
