"""Stores usage samples and container counters, a minute of one node to a row."""

from collections.abc import Iterable

from cpumodel import wire
from cpumodel.moments import MINUTE
from cpumodel.report import ContainerCounters
from dashboard.history.models import Chunk, Node
from dashboard.history.packing import pack, unpack

RAW_STEP_SECONDS = 10

# Each starts with its milliseconds since the chunk's start, by which a repeated message is known.
RawUsage = list[tuple[int, bytes]]
CounterReadings = list[tuple[int, list[ContainerCounters]]]


def minute_of(at: int) -> int:
    return at - at % MINUTE


def store_minute(node: Node, start: int, messages: Iterable[wire.Usage | wire.Counters]) -> None:
    chunk = Chunk.objects.select_for_update().filter(node=node, step_seconds=RAW_STEP_SECONDS, start=start).first()
    usage = dict(unpack(chunk.usage, RawUsage)) if chunk else {}
    counters = dict(unpack(chunk.counters, CounterReadings)) if chunk else {}
    known = len(usage) + len(counters)
    for message in messages:
        if isinstance(message, wire.Usage):
            usage.setdefault(message.at - start, message.percent)
        else:
            counters.setdefault(message.at - start, message.containers)
    if len(usage) + len(counters) > known:
        chunk = chunk or Chunk(node=node, step_seconds=RAW_STEP_SECONDS, start=start)
        chunk.usage, chunk.counters = pack(sorted(usage.items())), pack(sorted(counters.items()))
        chunk.is_rolled_up = False
        chunk.save()
