"""Coarse rates that rise at once and fall slowly, so that a wavering rate reads as a steady one."""

from collections.abc import Hashable, Mapping
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)

HOLD_READINGS = 5


class Levels(Generic[K]):
    """A level is the power of ten that a rate exceeded. It stays until five readings in a row are under half of it."""

    def __init__(self, lowest: int) -> None:
        self._lowest = lowest
        self._held: dict[K, tuple[int, int]] = {}  # The level, and how many readings were too low for it.

    @property
    def levels(self) -> dict[K, int]:
        return {key: level for key, (level, _) in self._held.items()}

    def update(self, rates: Mapping[K, float]) -> None:
        """A key without a rate is idle."""
        before, self._held = self._held, {}
        for key in before.keys() | rates.keys():
            rate, (level, lows) = rates.get(key, 0), before.get(key, (0, 0))
            lows = 0 if rate > level / 2 else lows + 1
            if lows >= HOLD_READINGS or rate > (10 * level or self._lowest):
                level, lows = self._level_of(rate), 0
            if level:
                self._held[key] = level, lows

    def _level_of(self, rate: float) -> int:
        level, above = 0, self._lowest
        while rate > above:
            level, above = above, above * 10
        return level
