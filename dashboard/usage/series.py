"""Reads usage at any step, from the coarsest chunks that serve it and the finer ones not yet rolled up."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from django.db.models import QuerySet

from cpumodel.moments import SECOND
from dashboard.history.models import Chunk, Node
from dashboard.usage import readings
from dashboard.usage.samples import relayed_usage, uncommitted_usage
from dashboard.usage.slots import Slots, samples_in
from dashboard.usage.steps import Grid
from dashboard.usage.tiers import RAW, TIERS, Tier

_NEXT_SAMPLE_MS = 15 * SECOND  # A sample this soon after another was the next one, however the timer jittered.
_RAW_BLOCK_MS = 3600 * SECOND  # Raw samples are unpacked an hour at a time, which bounds memory.


def read_usage(node: Node, grid: Grid) -> Slots:
    """A row for each step of the grid that has data."""
    # Before the chunks, so that a commit in between loses nothing.
    waiting = relayed_usage.get(node.name, {}) | uncommitted_usage.of(node.name)
    tiers = _tiers_for(grid)
    chunks = _chunks(node, grid, tiers, "counters", extra_times=list(waiting))
    first_step_ms = tiers[1].step_ms if len(tiers) > 1 else grid.step_ms
    slots = Slots.joined(list(_raw_blocks(chunks[RAW], waiting, first_step_ms)))
    for tier in tiers[1:]:
        slots = Slots.of_chunks(chunks[tier]).overlaid_with(slots.regrouped(tier.step_ms))
    slots = slots.regrouped(grid.step_ms)
    return slots.rows((slots.times >= grid.start) & (slots.times < grid.end))


def read_counters(node: Node, grid: Grid, wanted: set[str]) -> readings.Readings:
    tiers = _tiers_for(grid)
    chunks = _chunks(node, grid, tiers, "usage", extra_times=[])
    found = readings.readings_in(chunks[RAW], wanted)
    for tier in tiers[1:]:
        found = readings.overlaid(readings.readings_in(chunks[tier], wanted), readings.regrouped(found, tier.step_ms))
    return readings.regrouped(found, grid.step_ms)


def _tiers_for(grid: Grid) -> list[Tier]:
    return [tier for tier in TIERS if tier == RAW or grid.step_seconds % tier.step_seconds == 0]


def _chunks(node: Node, grid: Grid, tiers: list[Tier], unused: str, extra_times: list[int]) -> dict[Tier, list[Chunk]]:
    """All chunks of the coarsest tier; of the finer ones, only those around data that is not in it yet."""

    def within(tier: Tier, start: int, end: int) -> QuerySet[Chunk]:
        chunks = Chunk.objects.filter(node=node, step_seconds=tier.step_seconds)
        return chunks.filter(start__gt=start - tier.span_ms, start__lt=end).defer(unused).order_by("start")

    start, end = grid.start - _NEXT_SAMPLE_MS, grid.end + _NEXT_SAMPLE_MS
    found: dict[Tier, list[Chunk]] = {}
    fresh = [at for at in extra_times if start <= at < end]
    for fine, coarse in pairwise(tiers):
        fresh += within(fine, start, end).filter(is_rolled_up=False).values_list("start", flat=True)
        step_ms = coarse.step_ms
        found[fine] = []
        if fresh:
            found[fine] += within(fine, min(fresh) // step_ms * step_ms, (max(fresh) // step_ms + 1) * step_ms)
    # Read last, so that a roll-up in between is in either these or the finer ones.
    return {**found, tiers[-1]: list(within(tiers[-1], start, end))}


def _raw_blocks(chunks: list[Chunk], waiting: dict[int, bytes], step_ms: int) -> Iterator[Slots]:
    blocks: dict[int, dict[int, bytes]] = defaultdict(dict)
    for at, percent in (*(sample for chunk in chunks for sample in samples_in(chunk)), *waiting.items()):
        blocks[0 if step_ms < _NEXT_SAMPLE_MS else at // _RAW_BLOCK_MS][at] = percent
    for samples in blocks.values():
        yield _without_jitter_holes(Slots.of_samples(samples.items()), step_ms).regrouped(step_ms)


def _without_jitter_holes(samples: Slots, step_ms: int) -> Slots:
    """A sample measures the time since the one before, so it also stands for a step that the two straddle."""
    steps = samples.times // step_ms
    straddling = np.flatnonzero((np.diff(steps) == 2) & (np.diff(samples.times) <= _NEXT_SAMPLE_MS)) + 1
    if not len(straddling):
        return samples
    later = samples.rows(straddling)
    return Slots.joined([samples, Slots(later.times - step_ms, later.total, later.peak, later.count)])
