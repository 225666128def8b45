"""A queue for SQLite's write lock among the threads of one process.

SQLite has none: a thread that waits sleeps and tries again, and may never find the lock free beside a busy writer.
"""

import threading
from _thread import LockType
from collections.abc import Iterator
from contextlib import contextmanager

_PATIENCE_SECONDS = 2.0  # Then it is left to SQLite, whose own timeout ends in an error that callers know.

_next_in_line, _writing = threading.Lock(), threading.Lock()


@contextmanager
def taking_turns() -> Iterator[None]:
    """Whoever is waiting goes before a thread that has just had its turn."""
    with _holding(_next_in_line):
        has_turn = _writing.acquire(timeout=_PATIENCE_SECONDS)
    try:
        yield
    finally:
        if has_turn:
            _writing.release()


@contextmanager
def _holding(lock: LockType) -> Iterator[None]:
    is_held = lock.acquire(timeout=_PATIENCE_SECONDS)
    try:
        yield
    finally:
        if is_held:
            lock.release()
