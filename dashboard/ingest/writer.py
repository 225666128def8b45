"""The one thread that writes what agents send, in batches, so that no socket ever waits for the ORM."""

import asyncio
import logging
import queue
import threading
import time
from collections.abc import Callable

from django.db import connection

from dashboard import clock, telemetry
from dashboard.ingest.intake import Intake
from dashboard.ingest.links import CLOSE_FAILED, Arrival, Close
from dashboard.live.news import News

logger = logging.getLogger(__name__)

_BATCH = 200
_TICK_SECONDS = 0.5
_ABSENCE_MS = 10_000
_BUSY_BACKLOG = 20_000


class Writer:
    def __init__(self, publish: Callable[[News], None]) -> None:
        self._publish = publish
        self._queue: queue.SimpleQueue[tuple[Arrival, Callable[[], None]] | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._run, name="writer", daemon=True)
        self._is_stopping = False

    @property
    def is_busy(self) -> bool:
        return self._queue.qsize() > _BUSY_BACKLOG

    def start(self) -> None:
        self._loop = asyncio.get_running_loop()
        telemetry.QUEUED_MESSAGES.set_function(self._queue.qsize)
        self._thread.start()

    def stop(self) -> None:
        """Returns once everything that was submitted is committed."""
        self._queue.put(None)
        self._thread.join()

    def submit(self, arrival: Arrival, on_taken: Callable[[], None]) -> None:
        """`on_taken` is called on the event loop once the message has left the queue."""
        self._queue.put((arrival, on_taken))

    def _run(self) -> None:
        intake, next_tick, awake_at = Intake(clock.now()), 0.0, clock.now()
        while not self._is_stopping:
            batch = self._next_batch()
            arrivals = [arrival for arrival, _ in batch]
            news = News()
            if abs(clock.now() - awake_at) > _ABSENCE_MS:  # Suspended, or the clock was stepped: no node is to blame.
                intake.listening_since = clock.now()
            awake_at = clock.now()
            try:
                if arrivals:
                    news.merge(intake.take(arrivals, clock.now()))
                # Behind a backlog, a node that seems silent may only be waiting in the queue.
                if self._is_stopping or time.monotonic() >= next_tick:
                    caught_up_to = arrivals[-1].received_at if arrivals else clock.now()
                    news.merge(intake.tick(caught_up_to, flush_all=self._is_stopping))
                    next_tick = time.monotonic() + _TICK_SECONDS
            except Exception:
                logger.exception("could not write to the store; agents keep their data and will send it again")
                telemetry.STORE_FAILURES.inc()
                for link in {*intake.links, *(arrival.link for arrival in arrivals)}:
                    link.reply(Close(CLOSE_FAILED, "the dashboard could not write to its store"))
                connection.close()
                intake = Intake(clock.now())
                time.sleep(_TICK_SECONDS)
            self._loop.call_soon_threadsafe(self._hand_back, news, [on_taken for _, on_taken in batch])
        connection.close()

    def _next_batch(self) -> list[tuple[Arrival, Callable[[], None]]]:
        batch: list[tuple[Arrival, Callable[[], None]]] = []
        try:
            while len(batch) < _BATCH:
                item = self._queue.get(block=not batch, timeout=_TICK_SECONDS)
                if item is None:
                    self._is_stopping = True
                    break
                batch.append(item)
        except queue.Empty:
            pass
        return batch

    def _hand_back(self, news: News, callbacks: list[Callable[[], None]]) -> None:
        self._publish(news)
        for on_taken in callbacks:
            on_taken()
