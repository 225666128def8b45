"""The one thread that writes what agents send, in batches, so that no socket ever waits for the ORM."""

import asyncio
import logging
import queue
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from django.db import Error, connection

from dashboard import clock, telemetry
from dashboard.ingest.intake import Intake
from dashboard.ingest.links import CLOSE_FAILED, Arrival, Close, Link
from dashboard.ingest.replicas import try_the_disk
from dashboard.live.news import News
from dashboard.outages import SparingLog, write_health

log = SparingLog(logging.getLogger(__name__))

_BATCH = 200
_TICK_SECONDS = 0.5
_RETRY_SECONDS = 1.0
_STOP_SECONDS = 20  # With uvicorn's own 5 s, less than Kubernetes waits before it kills.
_ABSENCE_MS = 10_000
_BUSY_BACKLOG = 20_000
_STORE_FAILED = Close(CLOSE_FAILED, "the dashboard could not write to its store")

_Item = tuple[Arrival, Callable[[], None]]


class Writer:
    def __init__(self, replica: str, publish: Callable[[News], None]) -> None:
        self.peers: set[str] = set()  # The other replicas at work, as the store shows them.
        self._replica, self._publish = replica, publish
        self._queue: queue.SimpleQueue[_Item | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._run, name="writer", daemon=True)
        self._has_begun = threading.Event()
        self._intake: Intake | None = None
        self._is_stopping = False
        self._next_tick, self._awake_at = 0.0, 0

    @property
    def is_busy(self) -> bool:
        return self._queue.qsize() > _BUSY_BACKLOG

    async def start(self) -> None:
        """Returns once readiness is known."""
        self._loop = asyncio.get_running_loop()
        telemetry.QUEUED_MESSAGES.set_function(self._queue.qsize)
        self._thread.start()
        await asyncio.to_thread(self._has_begun.wait)

    async def stop(self) -> None:
        """Commits what was submitted and gives up the nodes. If the store hangs, agents send that again."""
        self._queue.put(None)
        await asyncio.to_thread(self._thread.join, _STOP_SECONDS)

    def submit(self, arrival: Arrival, on_taken: Callable[[], None]) -> None:
        """`on_taken` is called on the event loop once the message has left the queue."""
        self._queue.put((arrival, on_taken))

    def _run(self) -> None:
        while not self._is_stopping:
            batch, news = self._next_batch(_BATCH) if self._intake else [], News()
            try:
                self._write([arrival for arrival, _ in batch], news)
                write_health.worked()
                log.all_clear("the store can be written again")
            except Exception as error:
                write_health.failed()
                log.failure(error, "could not write to the store; agents keep their data and will send it again")
                batch += self._next_batch(self._queue.qsize())
                self._give_up([arrival.link for arrival, _ in batch])
            self._has_begun.set()
            with suppress(RuntimeError):  # The loop has ended without waiting for a store that hung.
                self._loop.call_soon_threadsafe(self._hand_back, news, [on_taken for _, on_taken in batch])
            if self._intake is None and not self._is_stopping:
                time.sleep(_RETRY_SECONDS)
        connection.close()

    def _write(self, arrivals: list[Arrival], news: News) -> None:
        if self._intake is None:
            if write_health.has_failed:
                try_the_disk(self._replica, clock.now())
            self._awake_at = clock.now()  # Before, since the store may hold the start up.
            self._intake = Intake(self._replica, self._awake_at)
        intake = self._intake
        if arrivals:
            news.merge(intake.take(arrivals, clock.now()))
        now = clock.now()
        if abs(now - self._awake_at) > _ABSENCE_MS:  # Suspended, held up, or the clock stepped: no node is to blame.
            intake.replicas.listening_since = now
        self._awake_at = now
        if self.is_busy:
            intake.replicas.busy_at = now
        if self._is_stopping or time.monotonic() >= self._next_tick:
            lag_ms = max(0, now - arrivals[-1].received_at) if arrivals else 0
            news.merge(intake.tick(now, self._is_stopping, lag_ms))
            self._next_tick, self.peers = time.monotonic() + _TICK_SECONDS, intake.replicas.beating()
        if self._is_stopping:
            intake.replicas.leave(clock.now())

    def _give_up(self, waiting: list[Link]) -> None:
        telemetry.STORE_FAILURES.inc()
        for link in {*waiting, *(self._intake.links if self._intake else ())}:
            link.reply(_STORE_FAILED)
        self._intake = None
        if connection.vendor != "sqlite":  # On a full disk, SQLite can be read only while some connection stays open.
            with suppress(Error):
                connection.close()

    def _next_batch(self, most: int) -> list[_Item]:
        batch: list[_Item] = []
        with suppress(queue.Empty):
            while len(batch) < most:
                item = self._queue.get(block=not batch, timeout=_TICK_SECONDS)
                if item is None:
                    self._is_stopping = True
                    break
                batch.append(item)
        return batch

    def _hand_back(self, news: News, callbacks: list[Callable[[], None]]) -> None:
        self._publish(news)
        for on_taken in callbacks:
            on_taken()
