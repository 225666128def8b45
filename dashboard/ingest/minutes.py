"""Usage and counters wait here for their minute to end, and are acknowledged when it is stored."""

from collections import defaultdict

from cpumodel import wire
from cpumodel.moments import MINUTE, SECOND
from dashboard.history.models import Node
from dashboard.ingest.batch import Batch
from dashboard.ingest.links import Link
from dashboard.usage.samples import minute_of, store_minute, uncommitted_usage

_SPREAD_SECONDS = 10


class Minutes:
    """Samples only ever add to a chunk, so a replica that has lost the node may still store those that it holds."""

    def __init__(self) -> None:
        uncommitted_usage.clear()
        self._held: dict[tuple[str, int], list[tuple[Link, wire.Usage | wire.Counters]]] = defaultdict(list)

    def add(self, link: Link, message: wire.Usage | wire.Counters) -> None:
        self._held[link.name, minute_of(message.at)].append((link, message))
        if isinstance(message, wire.Usage):
            uncommitted_usage.add(link.name, message.at, message.percent)

    def ripe(self, now: int, even_unfinished: bool) -> list[tuple[str, int]]:
        """By node and start, which is the order in which chunks must be locked."""
        return sorted(key for key in self._held if even_unfinished or now >= _flush_time(*key))

    def store(self, name: str, start: int, node_id: int | None, batch: Batch) -> None:
        """Those of a node that has been removed are dropped, and not acknowledged."""
        held = self._held.pop((name, start))
        if node_id is not None:
            store_minute(Node(pk=node_id), start, [message for _, message in held])
            for link in {link for link, _ in held}:
                batch.reply(link, wire.Ack([message.number for sender, message in held if sender is link]))


def _flush_time(name: str, start: int) -> int:
    return start + MINUTE + (1 + hash(name) % _SPREAD_SECONDS) * SECOND
