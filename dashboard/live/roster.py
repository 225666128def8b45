"""Every present node's summary and outline, so that a client's snapshot reads no store and encodes nothing."""

import asyncio
import logging
import re
from collections.abc import Callable

import msgspec
from channels.db import database_sync_to_async
from msgspec.structs import replace

from dashboard.history.documents import present_nodes, summary_json, with_summaries
from dashboard.live.news import News
from dashboard.live.outlines import Entry, entry_of
from dashboard.outages import first_line
from dashboard.sparing_log import SparingLog

log = SparingLog(logging.getLogger(__name__))

_CHECK_SECONDS = 600
_ROWS_AT_ONCE = 200
_OBSERVED_AT = re.compile(rb'"observed_at":"[^"]*"')


class Roster:
    """News keeps it current. It lives on the event loop, and gives `tell` what only a reading of the store showed."""

    def __init__(self, tell: Callable[[News], None]) -> None:
        self.entries: dict[str, Entry] = {}
        self._tell = tell
        self._doubts, self._settled = 1, 0
        self._reading = asyncio.Lock()
        self._in_news: set[str] = set()  # Since the last reading began. Their rows may be older than the news.

    def take(self, summaries: dict[str, bytes]) -> None:
        self._in_news.update(summaries)
        for name, summary in summaries.items():
            try:
                self._put(name, entry_of(summary))
            except msgspec.DecodeError as error:
                log.warning("ignoring a summary that cannot be read: %s", first_line(error))

    def summaries(self) -> dict[str, bytes] | None:
        """For any thread, since a dict is copied in one step. `None` while there is doubt."""
        if self._settled < self._doubts:
            return None
        return {name: entry.summary for name, entry in self.entries.copy().items()}

    def doubt(self) -> None:
        """News may have been missed."""
        self._doubts += 1

    async def settle(self) -> None:
        """Reads the store if there is doubt, once for all who ask."""
        doubts = self._doubts
        if self._settled < doubts:
            async with self._reading:
                if self._settled < doubts:
                    await self._read()

    async def check_forever(self) -> None:
        """The first reading spares the first client its wait. Later ones find the nodes that retention has removed."""
        while True:
            try:
                async with self._reading:
                    await self._read()
            except Exception as error:
                log.failure(error, "could not read the nodes for the live feed")
            await asyncio.sleep(_CHECK_SECONDS)

    async def _read(self) -> None:
        doubts, unseen, after = self._doubts, set(self.entries), 0
        self._in_news = set()
        while rows := await database_sync_to_async(_summaries_after)(after):
            after = rows[-1][0]
            unseen.difference_update(name for _, name, _ in rows)
            self._correct({name: summary for _, name, summary in rows})
        self._correct(dict.fromkeys(unseen, b""))
        self._settled = doubts

    def _correct(self, stored: dict[str, bytes]) -> None:
        """An empty summary is that of a node that is not in the store."""
        changed = {}
        for name in stored.keys() - self._in_news:
            summary, held = stored[name], self.entries.get(name)
            if held and _timeless(held.summary) == _timeless(summary):
                self.entries[name] = replace(held, summary=summary)
            else:
                self._put(name, entry_of(summary) if summary else None)
                changed[name] = summary
        if changed:
            self._tell(News(summaries=changed))

    def _put(self, name: str, entry: Entry | None) -> None:
        if entry:
            self.entries[name] = entry
        else:
            self.entries.pop(name, None)


def _summaries_after(key: int) -> list[tuple[int, str, bytes]]:
    nodes = with_summaries(present_nodes()).filter(pk__gt=key).order_by("pk")[:_ROWS_AT_ONCE]
    return [(node.pk, node.name, bytes(summary_json(node))) for node in nodes]


def _timeless(summary: bytes) -> bytes:
    return _OBSERVED_AT.sub(b"", summary, count=1)
