"""Container counters over time. A reading and a roll-up have the same shape: a total, and its recent growth."""

from collections.abc import Container, Iterable

from msgspec.structs import astuple

from cpumodel.report import ContainerCounters, CpuCounters
from dashboard.history.models import Chunk
from dashboard.history.packing import pack, unpack
from dashboard.usage.samples import CounterReadings

Readings = dict[tuple[int, str], ContainerCounters]  # By time and short container id.
_LARGEST_COUNT = 2**63 - 1


def readings_in(chunks: Iterable[Chunk], wanted: Container[str] | None = None) -> Readings:
    return {
        (chunk.start + offset, reading.short_id): reading
        for chunk in chunks
        for offset, readings in unpack(chunk.counters, CounterReadings)
        for reading in readings
        if wanted is None or reading.short_id in wanted
    }


def regrouped(readings: Readings, step_ms: int) -> Readings:
    steps: Readings = {}
    for at, container in sorted(readings):
        key = (at - at % step_ms, container)
        steps[key] = _combined(steps[key], readings[at, container]) if key in steps else readings[at, container]
    return steps


def overlaid(older: Readings, newer: Readings) -> Readings:
    """Where both have a step, the one that covers more time stays, as with usage."""
    return older | {
        key: new for key, new in newer.items() if key not in older or new.interval_ms >= older[key].interval_ms
    }


def packed(readings: Readings, start: int) -> bytes:
    by_offset: dict[int, list[ContainerCounters]] = {}
    for at, container in sorted(readings):
        by_offset.setdefault(at - start, []).append(readings[at, container])
    return pack(list(by_offset.items()))


def _combined(first: ContainerCounters, then: ContainerCounters) -> ContainerCounters:
    if not (first.recent and then.recent):
        grown = first if first.recent else then
        return ContainerCounters(then.short_id, then.total, grown.recent, grown.interval_ms)
    pairs = zip(astuple(first.recent), astuple(then.recent), strict=True)
    recent = CpuCounters(*(None if a is None or b is None else min(a + b, _LARGEST_COUNT) for a, b in pairs))
    return ContainerCounters(
        then.short_id, then.total, recent, min(first.interval_ms + then.interval_ms, _LARGEST_COUNT)
    )
