"""Whether this process can commit, which decides whether it is ready and takes agents."""

import time

_STALLED_SECONDS = 20


class WriteHealth:
    """The writer tells it, and commits every few seconds even when idle."""

    def __init__(self) -> None:
        self._worked_at: float | None = None
        self.has_failed = False

    @property
    def problem(self) -> str | None:
        if self.has_failed:
            return "The store cannot be written."
        if self._worked_at is not None and time.monotonic() - self._worked_at > _STALLED_SECONDS:
            return "The store does not answer."
        return None

    def worked(self) -> None:
        self._worked_at, self.has_failed = time.monotonic(), False

    def failed(self) -> None:
        self.has_failed = True


write_health = WriteHealth()
