"""One transaction of the writer, and what is said once it is committed."""

import logging
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager

from django.db import connection, transaction

from dashboard import telemetry
from dashboard.history.latest import save_counters
from dashboard.history.locks import short_transaction
from dashboard.history.recorder import NodeRecorder
from dashboard.ingest.holdings import Holdings
from dashboard.ingest.links import Close, Link, Reply
from dashboard.live.news import News
from dashboard.outages import is_outage
from dashboard.sparing_log import SparingLog

log = SparingLog(logging.getLogger(__name__))


class Batch:
    def __init__(self, holdings: Holdings, give_way: Callable[[], None]) -> None:
        self.news = News()
        self.counters: dict[int, bytes] = {}  # The newest of each node, packed, by its id.
        self._holdings, self._give_way = holdings, give_way
        self._replies: list[tuple[Link, Reply]] = []

    def reply(self, link: Link, message: Reply) -> None:
        self._replies.append((link, message))

    def announce(self, recorder: NodeRecorder) -> None:
        self.news.summaries[recorder.node.name] = bytes(recorder.summary_json())
        self.news.epochs[recorder.node.name] = recorder.node.epoch

    @contextmanager
    def committing(self, names: Collection[str]) -> Iterator[None]:
        """With the rows of these nodes locked. What each of them adds little to is written for all at the end."""
        self._holdings.locked.clear()
        try:
            with short_transaction():
                self._holdings.lock(names)
                yield
                self._holdings.save_heard()
                save_counters(self.counters)
        except BaseException:
            self._take_back_replies(0)
            raise
        finally:
            for link, message in self._replies:
                link.reply(message)

    @contextmanager
    def for_node(self, name: str, on_failure: Callable[[], None]) -> Iterator[None]:
        """A failure costs one node its connection, and the others nothing, unless it is the store's."""
        self._give_way()
        replies, hold = len(self._replies), self._holdings.locked.get(name)
        try:
            with transaction.atomic():
                yield
        except Exception as error:
            if _spoils_the_batch(error):
                raise
            log.failure(error, "could not store the messages of %s; its agent will send them again", name)
            telemetry.STORE_FAILURES.inc()
            self._take_back_replies(replies)
            self.news.summaries.pop(name, None)
            self.news.epochs.pop(name, None)
            self._holdings.forget(name)
            if hold:
                self._holdings.locked[name] = hold
            on_failure()

    def tries(self, work: Callable[[], None]) -> bool:
        """For the work of many nodes at once. If it fails, do it again for each to find the one at fault."""
        try:
            with transaction.atomic():
                work()
        except Exception as error:
            if _spoils_the_batch(error):
                raise
            return False
        return True

    def _take_back_replies(self, first: int) -> None:
        """A close stands, since the intake has forgotten that socket and would never answer it again."""
        self._replies[first:] = [reply for reply in self._replies[first:] if isinstance(reply[1], Close)]


def _spoils_the_batch(error: Exception) -> bool:
    """With the savepoint lost, Django would roll the whole batch back without a word."""
    return is_outage(error) or connection.needs_rollback
