"""Whether what is known of one kind can be trusted."""

import threading
from typing import NamedTuple

OUTAGE_SECONDS = 30
# A large cluster's list may take longer than that. The server itself gives up on one after about this long.
_LONGEST_LIST_SECONDS = 300
# An API server that is starting forbids everything until it has read its roles.
_FIRST_REFUSAL_SECONDS = 3
# A watch from a version that is too old is accepted, and fails only with its first line.
_TRIAL_SECONDS = 1


class Standing(NamedTuple):
    """`problem` is set once the kind is unavailable. In a shorter outage it is neither that nor current."""

    is_current: bool
    problem: str | None
    has_first_answer: bool
    is_forbidden: bool = False
    is_listing: bool = False  # Partway through a list whose pages keep coming.


class Health:
    """Told by a feed and asked by the publisher. Times are monotonic seconds."""

    def __init__(self, outage_seconds: float = OUTAGE_SECONDS) -> None:
        self._outage_seconds = outage_seconds
        self._lock = threading.Lock()
        self._was_current = self._is_forbidden = False
        self._lost_at: float | None = None
        self._resumed_at: float | None = None
        self._advanced_at: float | None = None
        self._problem = ""
        self._verdict: str | None = None

    def confirm(self) -> None:
        with self._lock:
            self._confirm()

    def resume(self, now: float) -> None:
        with self._lock:
            self._resumed_at = now

    def advance(self, now: float) -> None:
        """A page of a list has been read, and there are more."""
        with self._lock:
            self._advanced_at = now

    def lose(self, since: float, problem: str, is_forbidden: bool = False) -> None:
        with self._lock:
            if self._lost_at is None or (is_forbidden and not self._is_forbidden and not self._was_current):
                self._lost_at = since
            if is_forbidden != self._is_forbidden:  # Otherwise the first words stay, so that nothing is rewritten.
                self._verdict = None
            self._problem, self._is_forbidden = problem, is_forbidden
            self._resumed_at = self._advanced_at = None

    def standing(self, now: float) -> Standing:
        with self._lock:
            if self._resumed_at is not None and now - self._resumed_at >= _TRIAL_SECONDS:
                self._confirm()
            is_listing = self._advanced_at is not None and now - self._advanced_at <= self._outage_seconds
            if self._lost_at is None:
                return Standing(self._was_current, None, self._was_current, is_listing=is_listing)
            is_first_refusal = self._is_forbidden and not self._was_current
            patience = _FIRST_REFUSAL_SECONDS if is_first_refusal else self._outage_seconds
            if now - self._lost_at > (max(patience, _LONGEST_LIST_SECONDS) if is_listing else patience):
                self._verdict = self._verdict or self._problem
            has_first_answer = self._was_current or (is_first_refusal and bool(self._verdict))
            return Standing(False, self._verdict, has_first_answer, self._is_forbidden, is_listing)

    def _confirm(self) -> None:
        self._was_current, self._is_forbidden = True, False
        self._lost_at = self._resumed_at = self._advanced_at = self._verdict = None
