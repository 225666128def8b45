"""The messages that the dashboard has not acknowledged yet."""

from collections.abc import Iterable
from typing import NamedTuple

from cpumodel import wire
from cpumodel.moments import HOUR

KEEP_MS = HOUR
KEEP_BYTES = 4 * 2**20


class _Entry(NamedTuple):
    at: int
    is_state: bool
    frame: bytes


class Outbox:
    def __init__(self) -> None:
        self._entries: dict[int, _Entry] = {}
        self._bytes = 0

    def add(self, message: wire.Numbered) -> None:
        entry = _Entry(message.at, isinstance(message, wire.State), wire.encode(message))
        self._entries[message.number] = entry
        self._bytes += len(entry.frame)
        self._expire(message.at - KEEP_MS)

    def acknowledge(self, numbers: Iterable[int]) -> None:
        for number in numbers:
            if entry := self._entries.pop(number, None):
                self._bytes -= len(entry.frame)

    def after(self, number: int) -> list[tuple[int, bytes]]:
        """The frames with a higher number, oldest first."""
        return [(later, entry.frame) for later, entry in self._entries.items() if later > number]

    @property
    def state_numbers(self) -> list[int]:
        return [number for number, entry in self._entries.items() if entry.is_state]

    def _expire(self, horizon: int) -> None:
        # The newest of the expired states stays: the samples that remain were taken in that state.
        kept_state: int | None = None
        for number, entry in list(self._entries.items()):
            if entry.at >= horizon and self._bytes <= KEEP_BYTES:
                break
            if not entry.is_state:
                self.acknowledge([number])
                continue
            if kept_state is not None:
                self.acknowledge([kept_state])
            kept_state = number
