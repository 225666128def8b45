"""Stores usage samples and container counters, a minute of one node to a row."""

import threading
from collections.abc import Iterable

from django.db import transaction

from cpumodel import wire
from cpumodel.report import ContainerCounters
from dashboard.history.models import Chunk, Node
from dashboard.history.packing import pack, unpack
from dashboard.usage.tiers import RAW

# Each starts with its milliseconds since the chunk's start, by which a repeated message is known.
RawUsage = list[tuple[int, bytes]]
CounterReadings = list[tuple[int, list[ContainerCounters]]]

# Ten times what an agent sends. More would make a row that is too large for whoever reads it.
SAMPLES_PER_MINUTE = 60
READINGS_PER_MINUTE = 10


def minute_of(at: int) -> int:
    return RAW.chunk_start(at)


class UncommittedUsage:
    """The samples that wait for their minute to end. Without them, every series would end in a false gap."""

    def __init__(self) -> None:
        self._samples: dict[str, dict[int, bytes]] = {}
        self._lock = threading.Lock()

    def add(self, node: str, at: int, percent: bytes) -> None:
        with self._lock:
            self._samples.setdefault(node, {})[at] = percent

    def forget(self, node: str, minute: int) -> None:
        with self._lock:
            if kept := {at: s for at, s in self._samples.pop(node, {}).items() if minute_of(at) != minute}:
                self._samples[node] = kept

    def clear(self) -> None:
        with self._lock:
            self._samples.clear()

    def of(self, node: str) -> dict[int, bytes]:
        with self._lock:
            return dict(self._samples.get(node, {}))


uncommitted_usage = UncommittedUsage()
relayed_usage: dict[str, dict[int, bytes]] = {}  # The same, of the nodes on other replicas. Values are replaced whole.


@transaction.atomic(savepoint=False)
def store_minute(node: Node, start: int, messages: Iterable[wire.Usage | wire.Counters]) -> None:
    chunk = Chunk.objects.select_for_update().filter(node=node, step_seconds=RAW.step_seconds, start=start).first()
    usage = dict(unpack(chunk.usage, RawUsage)) if chunk else {}
    counters = dict(unpack(chunk.counters, CounterReadings)) if chunk else {}
    known = len(usage) + len(counters)
    for message in messages:
        if isinstance(message, wire.Usage) and len(usage) < SAMPLES_PER_MINUTE:
            usage.setdefault(message.at - start, message.percent)
        elif isinstance(message, wire.Counters) and len(counters) < READINGS_PER_MINUTE:
            counters.setdefault(message.at - start, message.containers)
    if len(usage) + len(counters) > known:
        chunk = chunk or Chunk(node=node, step_seconds=RAW.step_seconds, start=start)
        chunk.usage, chunk.counters = pack(sorted(usage.items())), pack(sorted(counters.items()))
        chunk.is_rolled_up = False
        chunk.save()
