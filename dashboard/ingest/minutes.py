"""Usage and counters wait here for their minute to end, and are acknowledged when it is stored."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from cpumodel import wire
from cpumodel.moments import MINUTE, SECOND
from dashboard.ingest.batch import Batch
from dashboard.ingest.holdings import Hold
from dashboard.ingest.links import Link
from dashboard.usage.samples import Samples, minute_of, store_minutes, uncommitted_usage

_SPREAD_SECONDS = 10
_NEIGHBOURS = 32  # Nodes that are stored together share pages, and are later rolled up together.


@dataclass(slots=True)
class HeldMinute:
    """Of what the row has no room for, only the number is kept, so that a flood cannot fill the memory."""

    name: str
    start: int
    samples: Samples = field(default_factory=Samples)
    numbers: dict[Link, list[int]] = field(default_factory=dict)


class Minutes:
    def __init__(self) -> None:
        uncommitted_usage.clear()
        self._held: dict[tuple[str, int], HeldMinute] = {}
        self._by_due_second: dict[int, list[HeldMinute]] = defaultdict(list)

    def add_usage(self, link: Link, number: int, at: int, percent: bytes) -> None:
        self._samples_for(link, number, at).add_usage(at, percent)

    def add_counters(self, link: Link, number: int, at: int, packed: bytes) -> None:
        self._samples_for(link, number, at).add_counters(at, packed)

    def take_ripe(self, now: int | None) -> list[HeldMinute]:
        """Without a time, the unfinished ones too."""
        due = [second for second in self._by_due_second if now is None or second * SECOND <= now]
        ripe = [minute for second in sorted(due) for minute in self._by_due_second.pop(second)]
        for minute in ripe:
            del self._held[minute.name, minute.start]
        return ripe

    def _samples_for(self, link: Link, number: int, at: int) -> Samples:
        key = link.name, minute_of(at)
        if (minute := self._held.get(key)) is None:
            minute = self._held[key] = HeldMinute(*key)
            uncommitted_usage.show(*key, minute.samples.usage)
            spread_end = (minute.start + MINUTE) // SECOND + link.node_id // _NEIGHBOURS % _SPREAD_SECONDS
            # The rest of a backlog's minute is probably on its way.
            self._by_due_second[max(spread_end, link.received_at // SECOND) + 1].append(minute)
        minute.numbers.setdefault(link, []).append(number)
        return minute.samples


def store(minutes: Sequence[HeldMinute], locked: Mapping[str, Hold], batch: Batch) -> None:
    """Samples only ever add to a row, so a replica that has lost the node may still store those that it holds.

    Those of a node that has been removed are dropped, and not acknowledged.
    """
    kept = [minute for minute in minutes if minute.name in locked]
    store_minutes({(locked[minute.name].node_id, minute.start): minute.samples for minute in kept})
    numbers: dict[Link, list[int]] = defaultdict(list)
    for minute in kept:
        for link, its_numbers in minute.numbers.items():
            numbers[link] += its_numbers
    for link, its_numbers in numbers.items():
        batch.reply(link, wire.Ack(its_numbers))
