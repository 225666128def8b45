"""Usage and counters wait here for their minute to end, and are acknowledged when it is stored."""

from collections import defaultdict

from cpumodel import wire
from cpumodel.moments import MINUTE, SECOND
from dashboard.history.models import Node
from dashboard.ingest.batch import Batch
from dashboard.ingest.links import Link
from dashboard.usage.samples import READINGS_PER_MINUTE, SAMPLES_PER_MINUTE, minute_of, store_minute, uncommitted_usage

_SPREAD_SECONDS = 10


class _Minute:
    """Of what the chunk has no room for, only the number is kept, so that a flood cannot fill the memory."""

    def __init__(self) -> None:
        self.usage: dict[int, wire.Usage] = {}
        self.counters: dict[int, wire.Counters] = {}
        self.numbers: dict[Link, list[int]] = defaultdict(list)


class Minutes:
    """Samples only ever add to a chunk, so a replica that has lost the node may still store those that it holds."""

    def __init__(self) -> None:
        uncommitted_usage.clear()
        self._held: dict[tuple[str, int], _Minute] = defaultdict(_Minute)

    def add(self, link: Link, message: wire.Usage | wire.Counters) -> None:
        held = self._held[link.name, minute_of(message.at)]
        held.numbers[link].append(message.number)
        if isinstance(message, wire.Usage) and len(held.usage) < SAMPLES_PER_MINUTE:
            held.usage.setdefault(message.at, message)
            uncommitted_usage.add(link.name, message.at, message.percent)
        elif isinstance(message, wire.Counters) and len(held.counters) < READINGS_PER_MINUTE:
            held.counters.setdefault(message.at, message)

    def ripe(self, now: int, even_unfinished: bool) -> list[tuple[str, int]]:
        """By node and start, which is the order in which chunks must be locked."""
        return sorted(key for key in self._held if even_unfinished or now >= _flush_time(*key))

    def store(self, name: str, start: int, node_id: int | None, batch: Batch) -> None:
        """Those of a node that has been removed are dropped, and not acknowledged."""
        held = self._held.pop((name, start))
        if node_id is not None:
            store_minute(Node(pk=node_id), start, [*held.usage.values(), *held.counters.values()])
            for link, numbers in held.numbers.items():
                batch.reply(link, wire.Ack(numbers))


def _flush_time(name: str, start: int) -> int:
    return start + MINUTE + (1 + hash(name) % _SPREAD_SECONDS) * SECOND
