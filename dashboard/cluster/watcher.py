"""Runs the feeds and the publisher, each in a thread."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import Error, connection

from cpumodel.objects import KINDS
from dashboard.cluster.api import Api
from dashboard.cluster.feed import Feed
from dashboard.cluster.health import OUTAGE_SECONDS, Health
from dashboard.cluster.index import Index
from dashboard.cluster.publisher import Publisher
from dashboard.pulse import pulse
from dashboard.sparing_log import SparingLog

log = SparingLog(logging.getLogger(__name__))

_BATCH_SECONDS = 0.2
_YIELD_SECONDS = 0.02  # SQLite has no queue of writers: the others get the lock only if they find it free.
_RETRY_SECONDS = 2
_STOP_SECONDS = 10


@contextmanager
def following(api: Api, namespace: str | None, outage_seconds: float = OUTAGE_SECONDS) -> Iterator[Publisher]:
    """Only the feeds. They write nothing, so they are left to end with their current request."""
    index, stopping = Index(), threading.Event()
    healths = {kind.field: Health(outage_seconds) for kind in KINDS}
    for kind in KINDS:
        if kind.needs_namespace and not namespace:
            healths[kind.field].confirm()
        else:
            feed = Feed(kind, namespace if kind.needs_namespace else None, api, index, healths[kind.field], stopping)
            threading.Thread(target=feed.run, name=f"watch-{kind.plural}", daemon=True).start()
    try:
        yield Publisher(index, healths, outage_seconds)
    finally:
        stopping.set()


@contextmanager
def watching(api: Api, namespace: str | None) -> Iterator[None]:
    stopping = threading.Event()
    with following(api, namespace) as publisher:
        thread = threading.Thread(target=_publish, args=(publisher, stopping), name="watch-publisher", daemon=True)
        thread.start()
        try:
            yield
        finally:
            stopping.set()
            thread.join(_STOP_SECONDS)  # A store that hangs does not hold up the stop.


def _publish(publisher: Publisher, stopping: threading.Event) -> None:
    pause = 0.0
    while not stopping.wait(pause):
        try:
            pause = _YIELD_SECONDS if publisher.step() else _BATCH_SECONDS
            pulse()
        except Exception as error:
            log.failure(error, "storing the cluster's objects failed, and will be tried again")
            connection.close()
            pause = _RETRY_SECONDS
    with suppress(Error):  # Then it lapses.
        publisher.lease.release()
    connection.close()
