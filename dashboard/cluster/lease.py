"""Lets one watcher write at a time. Two would undo each other's versions, since their views are never quite alike."""

import logging

from cpumodel.moments import SECOND
from dashboard.history import sql
from dashboard.history.locks import process_name, short_transaction
from dashboard.history.models import WatchLease

logger = logging.getLogger(__name__)

RENEW_MS = 3 * SECOND
LAPSE_MS = 10 * SECOND
_LAPSE_FOR_THE_BLIND_MS = 60 * SECOND


class LeaseLostError(Exception):
    """Another watcher has taken over."""


class Lease:
    """A lapse is timed on the waiting watcher's own clock, so the two clocks need not agree."""

    def __init__(self) -> None:
        self._name = process_name()
        self._is_held: bool | None = None
        self._looked_at = 0
        self._last_seen: tuple[str, int] | None = None
        self._unchanged_since = 0

    def hold(self, now: int, is_current: bool) -> bool:
        """Take or renew it. A watcher that cannot see the cluster lets it lapse, in case another can."""
        if not 0 <= now - self._looked_at < (RENEW_MS if self._is_held else SECOND):
            was_held, self._is_held = self._is_held, self._claim(now, is_current)
            self._looked_at = now
            if self._is_held != was_held and not (self._is_held and was_held is None):
                logger.warning("this watcher takes over" if self._is_held else "another watcher is at work; waiting")
        return bool(self._is_held)

    def check(self) -> None:
        """Call it before committing, with the node locked: a successor's version then always comes later."""
        if not sql.fetch_one("SELECT 1 FROM history_watchlease WHERE holder = %s", [self._name]):
            self._looked_at = 0
            raise LeaseLostError

    def release(self) -> None:
        WatchLease.objects.filter(holder=self._name).delete()

    @short_transaction()
    def _claim(self, now: int, is_current: bool) -> bool:
        row = WatchLease.objects.get_or_create(pk=1, defaults={"holder": self._name, "renewed_at": now})[0]
        if (row.holder, row.renewed_at) != self._last_seen or now < self._unchanged_since:
            self._last_seen, self._unchanged_since = (row.holder, row.renewed_at), now
        if row.holder == self._name and not is_current:
            return True
        lapse_ms = LAPSE_MS if is_current else _LAPSE_FOR_THE_BLIND_MS
        if row.holder != self._name and now - self._unchanged_since <= lapse_ms:
            return False
        unchanged = WatchLease.objects.filter(holder=row.holder, renewed_at=row.renewed_at)
        return unchanged.update(holder=self._name, renewed_at=now) == 1
