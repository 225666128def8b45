"""The one thread that writes what agents send, in batches, so that no socket ever waits for the ORM."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import chain

from django.db import Error, connection

from dashboard import clock, telemetry
from dashboard.ingest.inbox import Inbox, Taken
from dashboard.ingest.intake import Intake
from dashboard.ingest.links import CLOSE_FAILED, Close, Reply
from dashboard.ingest.replicas import try_the_disk
from dashboard.live.news import News
from dashboard.right_of_way import right_of_way
from dashboard.sparing_log import SparingLog
from dashboard.write_health import write_health

log = SparingLog(logging.getLogger(__name__))

_TICK_SECONDS = 0.5
_ROUND_SECONDS = 1.0  # Samples are taken this often, all in one transaction.
# SQLite's lock has no queue. Whoever waits for it tries ten times a second, and must get a turn during a storm too.
_LONGEST_STRETCH_SECONDS = 2.0
_GIVE_WAY_SECONDS = 0.11
_RETRY_SECONDS = 1.0
_STOP_SECONDS = 20  # With uvicorn's own 5 s, less than Kubernetes waits before it kills.
_ABSENCE_MS = 10_000
_BEHIND_MS = 3000
_BUSY_BACKLOG = 20_000
_STORE_FAILED = Close(CLOSE_FAILED, "the dashboard could not write to its store")

Deliver = Callable[[Reply], None]


class Writer:
    def __init__(self, replica: str, publish: Callable[[News], None]) -> None:
        self.peers: set[str] = set()  # The other replicas at work, as the store shows them.
        self._replica, self._publish = replica, publish
        self.inbox = Inbox()
        self._replies: list[tuple[Deliver, Reply]] = []
        self._thread = threading.Thread(target=self._run, name="writer", daemon=True)
        self._has_begun = threading.Event()
        self._intake: Intake | None = None
        self._is_stopping = False
        self._next_tick = self._next_round = self._rested_at = 0.0
        self._awake_at = 0

    @property
    def is_busy(self) -> bool:
        return len(self.inbox) > _BUSY_BACKLOG

    async def start(self) -> None:
        """Returns once readiness is known."""
        self._loop = asyncio.get_running_loop()
        telemetry.QUEUED_MESSAGES.set_function(self.inbox.__len__)
        self._thread.start()
        await asyncio.to_thread(self._has_begun.wait)

    async def stop(self) -> None:
        """Commits what was submitted and gives up the nodes. If the store hangs, agents send that again."""
        self.inbox.close()
        await asyncio.to_thread(self._thread.join, _STOP_SECONDS)

    def post(self, deliver: Deliver, reply: Reply) -> None:
        """For the writer's thread. `deliver` is called on the event loop, which is woken once for a whole batch."""
        self._replies.append((deliver, reply))

    def _run(self) -> None:
        while not self._is_stopping:
            try:
                self._work()
                write_health.worked()
                log.all_clear("the store can be written again")
            except Exception as error:
                write_health.failed()
                log.failure(error, "could not write to the store; agents keep their data and will send it again")
                self._give_up()
            self._has_begun.set()
            if self._intake is None and not self._is_stopping:
                time.sleep(_RETRY_SECONDS)
        connection.close()

    def _work(self) -> None:
        if self._intake is None:
            self._intake = self._begin()
        elif taken := self._next_batch():
            self._take(self._intake, taken)
        self._tend(self._intake)

    def _begin(self) -> Intake:
        if write_health.has_failed:
            try_the_disk(self._replica, clock.now())
        self._awake_at = clock.now()  # Before, since the store may hold the start up.
        return Intake(self._replica, self._awake_at, self._give_way)

    def _give_way(self) -> None:
        if self.inbox.lag_ms(clock.now()) < _BEHIND_MS:
            right_of_way.give()
        else:
            right_of_way.claim()

    def _next_batch(self) -> Taken:
        if self.inbox.wait(self._next_tick - time.monotonic()):
            self._rested_at = time.monotonic()
        elif connection.vendor == "sqlite" and time.monotonic() - self._rested_at > _LONGEST_STRETCH_SECONDS:
            time.sleep(_GIVE_WAY_SECONDS)
            self._rested_at = time.monotonic()
        self._give_way()
        is_round = time.monotonic() >= self._next_round
        if is_round:
            self._next_round = time.monotonic() + _ROUND_SECONDS
        is_closed = self.inbox.is_closed
        taken = self.inbox.take(is_round or is_closed)
        self._is_stopping = is_closed and not self.inbox
        return taken

    def _take(self, intake: Intake, taken: Taken) -> None:
        try:
            news = intake.take(list(chain.from_iterable(taken.values())), clock.now())
        except Exception:
            self._turn_away(taken)
            raise
        self._hand_back(news, taken)

    def _tend(self, intake: Intake) -> None:
        now = clock.now()
        if abs(now - self._awake_at) > _ABSENCE_MS:  # Suspended, held up, or the clock stepped: no node is to blame.
            intake.replicas.listening_since = now
        self._awake_at = now
        if self.is_busy:
            intake.replicas.busy_at = now
        if self._is_stopping or time.monotonic() >= self._next_tick:
            self._hand_back(intake.tick(now, self._is_stopping, self.inbox.lag_ms(now)), {})
            pause = 0 if intake.chores.has_more else _TICK_SECONDS
            self._next_tick, self.peers = time.monotonic() + pause, intake.replicas.beating()
        if self._is_stopping:
            intake.replicas.leave(clock.now())

    def _give_up(self) -> None:
        telemetry.STORE_FAILURES.inc()
        self._is_stopping = self.inbox.is_closed
        self._turn_away({link: [] for link in (self._intake.links if self._intake else ())} | self.inbox.take_all())
        self._intake = None
        if connection.vendor != "sqlite":  # On a full disk, SQLite can be read only while some connection stays open.
            with suppress(Error):
                connection.close()

    def _turn_away(self, taken: Taken) -> None:
        for link in taken:
            link.reply(_STORE_FAILED)
        self._hand_back(News(), taken)

    def _hand_back(self, news: News, taken: Taken) -> None:
        replies, self._replies = self._replies, []

        def on_the_loop() -> None:
            for deliver, reply in replies:
                deliver(reply)
            self._publish(news)
            for link, arrivals in taken.items():
                link.on_taken(arrivals)

        if news or taken or replies:
            with suppress(RuntimeError):  # The loop has ended without waiting for a store that hung.
                self._loop.call_soon_threadsafe(on_the_loop)
