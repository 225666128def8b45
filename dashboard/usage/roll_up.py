"""Packs each finished hour into one chunk, and summarises hours and days into coarser ones.

The work is done without a lock. It is then saved only if the rows that it was made from still have the same ids.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from django.db.models import QuerySet

from cpumodel.moments import MINUTE
from dashboard.history import sql
from dashboard.history.locks import locked, short_transaction
from dashboard.history.models import Chunk, Minute, Node
from dashboard.usage.hours import minutes_in, pack_usage
from dashboard.usage.readings import Readings
from dashboard.usage.samples import Samples
from dashboard.usage.slots import Slots
from dashboard.usage.tiers import FIVE_MINUTES, HOURLY, RAW, Tier

_LATE_SAMPLES_MS = 2 * MINUTE  # By then a span's last minute is committed. Later ones just cause another roll-up.
_NODES_PER_STEP = 8


class _Span(NamedTuple):
    """An hour or a day of some nodes. `sources` are what is rolled up, and `results` what an earlier roll-up made."""

    start: int
    node_ids: list[int]
    sources: QuerySet[Any]
    results: QuerySet[Chunk]

    def row_ids(self) -> tuple[set[int], ...]:
        return tuple(set(rows.values_list("pk", flat=True)) for rows in (self.sources, self.results))


def count_due(now: int) -> int:
    return _due_minutes(now).count() + _due_hours(now).count()


def roll_up_one(now: int) -> bool:
    """Make or remake one hour or day of a few nodes, with one short transaction. False when none is due."""
    if hour := _first_span(_due_minutes(now), Minute.objects.all(), [RAW, FIVE_MINUTES]):
        _roll_up(hour, _chunks_of_hour, settle=hour.sources.delete)
    elif day := _first_span(_due_hours(now), Chunk.objects.filter(step_seconds=FIVE_MINUTES.step_seconds), [HOURLY]):
        _roll_up(day, _chunks_of_day, settle=partial(day.sources.update, is_rolled_up=True))
    else:
        return False
    return True


def _due_minutes(now: int) -> QuerySet[Minute]:
    return Minute.objects.filter(start__lt=RAW.chunk_start(now - _LATE_SAMPLES_MS)).order_by("start", "node_id")


def _due_hours(now: int) -> QuerySet[Chunk]:
    # With `in`, SQLite seeks the flag in the index. With `NOT is_rolled_up` it would read all 30 days of it.
    hours = Chunk.objects.filter(step_seconds=FIVE_MINUTES.step_seconds, is_rolled_up__in=[False])
    return hours.filter(start__lt=HOURLY.chunk_start(now - _LATE_SAMPLES_MS)).order_by("start")


def _first_span(due: QuerySet[Any], sources: QuerySet[Any], tiers: list[Tier]) -> _Span | None:
    some = list(due.values_list("node_id", "start")[:_NODES_PER_STEP])
    if not some:
        return None
    start = tiers[0].chunk_start(some[0][1])
    end = start + tiers[0].span_ms
    node_ids = sorted({node_id for node_id, its_start in some if its_start < end})
    results = Chunk.objects.filter(node__in=node_ids, step_seconds__in=[t.step_seconds for t in tiers], start=start)
    return _Span(start, node_ids, sources.filter(node__in=node_ids, start__gte=start, start__lt=end), results)


def _roll_up(span: _Span, make: Callable[[int, _Span], Iterator[sql.Row]], settle: Callable[[], object]) -> None:
    read = span.row_ids()
    chunks = [chunk for node_id in span.node_ids for chunk in make(node_id, span)]
    with short_transaction():
        list(locked(Node.objects.filter(pk__in=span.node_ids)).values_list("pk"))
        if span.row_ids() == read:
            span.results.delete()
            sql.insert(Chunk, "node_id step_seconds start is_rolled_up usage counters", chunks)
            settle()


def _chunks_of_hour(node_id: int, hour: _Span) -> Iterator[sql.Row]:
    query = "SELECT start, usage, counters FROM history_minute WHERE node_id = %s AND start >= %s AND start < %s"
    rows = sql.fetch(query, [node_id, hour.start, hour.start + RAW.span_ms])
    earlier = {chunk.step_seconds: chunk for chunk in hour.results if chunk.node_id == node_id}
    minutes = minutes_in(earlier[RAW.step_seconds]) if RAW.step_seconds in earlier else {}
    for start, *columns in rows:
        samples = Samples.of_row(*columns)
        if minutes.setdefault(start, samples) is not samples:
            minutes[start].merge(samples)
    usage = {at: percent for minute in minutes.values() for at, percent in minute.usage.items()}
    readings = Readings.of_packed({at: one for minute in minutes.values() for at, one in minute.counters.items()})
    yield node_id, RAW.step_seconds, hour.start, True, pack_usage(usage, hour.start), readings.packed(hour.start)
    slots = Slots.of_samples(usage.items())
    yield _summary(node_id, FIVE_MINUTES, hour.start, slots, readings, earlier.get(FIVE_MINUTES.step_seconds))


def _chunks_of_day(node_id: int, day: _Span) -> Iterator[sql.Row]:
    hours = list(day.sources.filter(node=node_id).order_by("start").values_list("start", "usage", "counters"))
    slots = Slots.of_chunks((usage, start) for start, usage, _ in hours)
    readings = Readings.overlaid([Readings.unpacked(counters, start) for start, _, counters in hours])
    earlier = next((chunk for chunk in day.results if chunk.node_id == node_id), None)
    yield _summary(node_id, HOURLY, day.start, slots, readings, earlier)


def _summary(node_id: int, tier: Tier, start: int, slots: Slots, readings: Readings, earlier: Chunk | None) -> sql.Row:
    slots, readings = slots.regrouped(tier.step_ms), readings.regrouped(tier.step_ms)
    if earlier:  # What it was made from may have expired.
        slots = Slots.unpacked(earlier.usage, start).overlaid_with(slots)
        readings = Readings.overlaid([Readings.unpacked(earlier.counters, start), readings])
    return node_id, tier.step_seconds, start, False, slots.packed(start), readings.packed(start)
