"""Reads usage at any step, from the coarsest chunks that serve it and the finer ones not yet rolled up."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from cpumodel.moments import MINUTE, SECOND
from cpumodel.report import ContainerCounters
from dashboard.history import sql
from dashboard.history.at_once import fetch_at_once
from dashboard.history.models import Node
from dashboard.history.packing import Blob, unpack
from dashboard.usage.hours import unpack_usage
from dashboard.usage.readings import Readings
from dashboard.usage.samples import ByTime, by_time_in, relayed_usage, uncommitted_usage
from dashboard.usage.slots import Slots
from dashboard.usage.steps import Grid
from dashboard.usage.tiers import RAW, TIERS, Tier

_NEXT_SAMPLE_MS = 15 * SECOND  # A sample this soon after another was the next one, however the timer jittered.
_FRESH_COUNTERS_MS = 3 * MINUTE

_Chunks = dict[Tier, list[tuple[Blob, int]]]  # One column of each, and its start.


def read_usage(node: Node, grid: Grid) -> Slots:
    """A row for each step of the grid that has data."""
    start, end = grid.start - _NEXT_SAMPLE_MS, grid.end + _NEXT_SAMPLE_MS
    # In the order in which samples move on, so that a commit in between loses nothing.
    samples = relayed_usage.get(node.name, {}) | uncommitted_usage.of(node.name)
    samples = {at: percent for at, percent in samples.items() if start <= at < end}
    samples |= _in_minutes(node, "usage", start, end)
    tiers = _tiers_for(grid)
    chunks = _chunks(node, "usage", tiers, start, end, list(samples))
    for chunk in chunks[RAW]:
        samples |= unpack_usage(*chunk)
    slots = Slots.joined(list(_raw_blocks(samples, tiers[1].step_ms if len(tiers) > 1 else grid.step_ms)))
    for tier in tiers[1:]:
        slots = Slots.of_chunks(chunks[tier]).overlaid_with(slots.regrouped(tier.step_ms))
    slots = slots.regrouped(grid.step_ms)
    return slots.rows(slice(*np.searchsorted(slots.times, [grid.start, grid.end])))


def read_counters(node: Node, grid: Grid, wanted: set[str]) -> dict[tuple[int, str], ContainerCounters]:
    """By time and short container id."""
    tiers, fresh = _tiers_for(grid), _in_minutes(node, "counters", grid.start, grid.end)
    chunks = _chunks(node, "counters", tiers, grid.start, grid.end, list(fresh))
    found = Readings.of_packed(fresh).only(wanted)
    for tier in tiers:
        stored = [Readings.unpacked(*chunk).only(wanted) for chunk in chunks[tier]]
        found = Readings.overlaid([*stored, found if tier == RAW else found.regrouped(tier.step_ms)])
    by_time = found.between(grid.start, grid.end).regrouped(grid.step_ms).by_time()
    return {(at, reading.short_id): reading for at, readings in by_time.items() for reading in readings}


def counters_at(node: Node, at: int) -> list[ContainerCounters]:
    """The newest reading by then, unless it is minutes old."""
    start, end = at - _FRESH_COUNTERS_MS, at + 1
    fresh = _in_minutes(node, "counters", start, end)
    found = {time: unpack(packed, list[ContainerCounters]) for time, packed in fresh.items() if start <= time < end}
    for chunk in _chunks(node, "counters", [RAW], start, end, [])[RAW]:
        found |= Readings.unpacked(*chunk).between(start, end).by_time()
    return next((found[time] for time in sorted(found, reverse=True) if found[time]), [])


def _tiers_for(grid: Grid) -> list[Tier]:
    return [tier for tier in TIERS if tier == RAW or grid.step_seconds % tier.step_seconds == 0]


def _in_minutes(node: Node, column: str, start: int, end: int) -> ByTime:
    query = f"SELECT {column} FROM history_minute WHERE node_id = %s AND start > %s AND start < %s"
    rows = fetch_at_once(query, [node.pk, start - MINUTE, end], width=1, blobs=[0])
    return {at: value for (blob,) in rows for at, value in by_time_in(blob).items()}


def _chunks(node: Node, column: str, tiers: list[Tier], start: int, end: int, fresh: list[int]) -> _Chunks:
    """All chunks of the coarsest tier; of the finer ones, only those around the `fresh` times, which it lacks yet."""

    def within(tier: Tier, start: int, end: int, of: str) -> list[sql.Row]:
        query = f"SELECT {of}, start FROM history_chunk WHERE node_id = %s AND step_seconds = %s AND start > %s"
        values = [node.pk, tier.step_seconds, start - tier.span_ms, end]
        blobs = [0] if of == column else []
        return fetch_at_once(f"{query} AND start < %s ORDER BY start", values, width=2, blobs=blobs)

    found: _Chunks = {}
    for fine, coarse in pairwise(tiers):
        if fine != RAW:  # A raw chunk is made together with its roll-up.
            chunks = within(fine, start, end, "is_rolled_up")
            fresh = fresh + [its_start for is_rolled_up, its_start in chunks if not is_rolled_up]
        found[fine] = []
        if fresh:
            first, last = min(fresh) // coarse.step_ms, max(fresh) // coarse.step_ms
            found[fine] = within(fine, first * coarse.step_ms, (last + 1) * coarse.step_ms, column)
    # Read last, so that a roll-up in between is in either these or the finer ones.
    return {**found, tiers[-1]: within(tiers[-1], start, end, column)}


def _raw_blocks(samples: ByTime, step_ms: int) -> Iterator[Slots]:
    """An hour at a time where the step allows, which bounds memory."""
    blocks: dict[int, ByTime] = defaultdict(dict)
    for at, percent in samples.items():
        blocks[0 if step_ms < _NEXT_SAMPLE_MS else at // RAW.span_ms][at] = percent
    for block in blocks.values():
        yield _without_jitter_holes(Slots.of_samples(block.items()), step_ms).regrouped(step_ms)


def _without_jitter_holes(samples: Slots, step_ms: int) -> Slots:
    """A sample measures the time since the one before, so it also stands for a step that the two straddle."""
    steps = samples.times // step_ms
    straddling = np.flatnonzero((np.diff(steps) == 2) & (np.diff(samples.times) <= _NEXT_SAMPLE_MS)) + 1
    if not len(straddling):
        return samples
    later = samples.rows(straddling)
    return Slots.joined([samples, Slots(later.times - step_ms, later.total, later.peak, later.count)])
