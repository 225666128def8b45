"""Per-CPU usage as arrays, in which a sample and a roll-up have the same shape."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cpumodel.wire import UNKNOWN_PERCENT
from dashboard.history.models import Chunk
from dashboard.history.packing import pack, unpack
from dashboard.usage.samples import RawUsage
from dashboard.usage.tiers import RAW


class _Stored(NamedTuple):
    """Each array has a row of `width` little-endian numbers for each offset from the chunk's start."""

    offsets: list[int]
    width: int
    means: bytes  # uint16, in tenths of a percent
    peaks: bytes  # uint8
    counts: bytes  # uint16


@dataclass(frozen=True)
class Slots:
    """A row per time, in order, and a column per CPU number. The mean is `total` over `count`."""

    times: NDArray[np.int64]
    total: NDArray[np.float64]
    peak: NDArray[np.uint8]
    count: NDArray[np.int64]

    @staticmethod
    def of_samples(samples: Iterable[tuple[int, bytes]]) -> Slots:
        ordered = sorted(samples)
        width = max((len(percent) for _, percent in ordered), default=0)
        padded = b"".join(percent.ljust(width, bytes([UNKNOWN_PERCENT])) for _, percent in ordered)
        percents = np.frombuffer(padded, np.uint8).reshape(len(ordered), width)
        known = percents != UNKNOWN_PERCENT
        values = np.where(known, percents, np.uint8(0))
        times = np.array([at for at, _ in ordered], np.int64)
        return Slots(times, values.astype(np.float64), values, known.astype(np.int64))

    @staticmethod
    def of_chunks(chunks: Iterable[Chunk]) -> Slots:
        return Slots.joined([Slots._of_chunk(chunk) for chunk in chunks])

    @staticmethod
    def _of_chunk(chunk: Chunk) -> Slots:
        if chunk.step_seconds == RAW.step_seconds:
            return Slots.of_samples(samples_in(chunk))
        offsets, width, means, peaks, counts = unpack(chunk.usage, _Stored)
        shape = (len(offsets), width)
        count = np.frombuffer(counts, "<u2").reshape(shape).astype(np.int64)
        total = np.frombuffer(means, "<u2").reshape(shape) / 10 * count
        return Slots(
            np.array(offsets, np.int64) + chunk.start, total, np.frombuffer(peaks, np.uint8).reshape(shape), count
        )

    @staticmethod
    def joined(parts: Sequence[Slots]) -> Slots:
        parts = parts or [Slots.of_samples([])]
        width = max(part.width for part in parts)
        parts = [part.widened(width) for part in parts]
        whole = Slots(
            np.concatenate([part.times for part in parts]),
            np.concatenate([part.total for part in parts]),
            np.concatenate([part.peak for part in parts]),
            np.concatenate([part.count for part in parts]),
        )
        return whole.rows(np.argsort(whole.times, kind="stable"))

    @property
    def width(self) -> int:
        return int(self.total.shape[1])

    @property
    def mean(self) -> NDArray[np.float64]:
        return self.total / np.maximum(self.count, 1)

    def widened(self, width: int) -> Slots:
        if width <= self.width:
            return self
        more = ((0, 0), (0, width - self.width))
        return Slots(self.times, np.pad(self.total, more), np.pad(self.peak, more), np.pad(self.count, more))

    def rows(self, chosen: NDArray[np.intp] | NDArray[np.bool_]) -> Slots:
        return Slots(self.times[chosen], self.total[chosen], self.peak[chosen], self.count[chosen])

    def regrouped(self, step_ms: int) -> Slots:
        """One row for each step that has any, at the step's start."""
        starts, firsts = np.unique(self.times - self.times % step_ms, return_index=True)
        if not len(starts):
            return self
        total, count = np.add.reduceat(self.total, firsts), np.add.reduceat(self.count, firsts)
        return Slots(starts, total, np.maximum.reduceat(self.peak, firsts), count)

    def overlaid_with(self, newer: Slots) -> Slots:
        """Where both have a time, the row made from more samples stays.

        So rolling up twice changes nothing, and a stray sample cannot replace a row whose own samples have expired.
        """
        both = Slots.joined([self, newer])
        order = np.lexsort((np.arange(len(both.times)), both.count.sum(axis=1), both.times))
        is_last_of_its_time = np.diff(both.times[order], append=-1) != 0
        return both.rows(order[is_last_of_its_time])

    def packed(self, start: int) -> bytes:
        means = np.rint(self.mean * 10).astype("<u2").tobytes()
        counts = np.minimum(self.count, 0xFFFF).astype("<u2").tobytes()
        return pack(((self.times - start).tolist(), self.width, means, self.peak.tobytes(), counts))


def samples_in(chunk: Chunk) -> list[tuple[int, bytes]]:
    return [(chunk.start + offset, percent) for offset, percent in unpack(chunk.usage, RawUsage)]
