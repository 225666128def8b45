"""Token buckets: so much at once, and so much more each second."""

import time
from collections.abc import Callable, Hashable
from typing import Generic, Protocol, TypeVar

_TIDY_SECONDS = 60


class Allowance:
    __slots__ = ("_burst", "_counted_at", "_left", "_per_second")

    def __init__(self, burst: float, per_second: float) -> None:
        self._burst, self._per_second = burst, per_second
        self._left, self._counted_at = burst, time.monotonic()

    @property
    def left(self) -> float:
        return self._refilled()

    @property
    def is_unused(self) -> bool:
        return self._refilled() >= self._burst

    def spend(self, amount: float) -> float:
        """It may go into debt. Returns the seconds until that is paid off, or 0."""
        self._left = self._refilled() - amount
        return max(0.0, -self._left / self._per_second)

    def take_one(self) -> bool:
        """Never goes into debt."""
        return self._refilled() >= 1 and not self.spend(1)

    def _refilled(self) -> float:
        now = time.monotonic()
        self._left, self._counted_at = min(self._burst, self._left + (now - self._counted_at) * self._per_second), now
        return self._left


class _Refilling(Protocol):
    @property
    def is_unused(self) -> bool: ...


A = TypeVar("A", bound=_Refilling)


class Allowances(Generic[A]):
    """One for each key, kept across connections for as long as it differs from a new one. For one thread."""

    def __init__(self, make: Callable[[], A]) -> None:
        self._make = make
        self._by_key: dict[Hashable, A] = {}
        self._tidied_at = time.monotonic()

    def __getitem__(self, key: Hashable) -> A:
        if time.monotonic() - self._tidied_at > _TIDY_SECONDS:
            self._by_key = {its_key: one for its_key, one in self._by_key.items() if not one.is_unused}
            self._tidied_at = time.monotonic()
        if key not in self._by_key:
            self._by_key[key] = self._make()
        return self._by_key[key]
