"""Per-CPU usage as arrays, in which a sample and a roll-up have the same shape."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cpumodel.wire import UNKNOWN_PERCENT
from dashboard.history.packing import Blob
from dashboard.usage.columns import from_column, to_column
from dashboard.usage.hours import percents_of
from dashboard.usage.tables import PackedTable, pack_table, unpack_tables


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
        percents = percents_of([percent for _, percent in ordered])
        known = percents != UNKNOWN_PERCENT
        values = np.where(known, percents, np.uint8(0))
        times = np.array([at for at, _ in ordered], np.int64)
        return Slots(times, values.astype(np.float64), values, known.astype(np.int64))

    @staticmethod
    def unpacked(blob: Blob, start: int) -> Slots:
        return Slots.of_chunks([(blob, start)])

    @staticmethod
    def of_chunks(chunks: Iterable[tuple[Blob, int]]) -> Slots:
        """From each one's column and start."""
        by_shape: dict[tuple[int, int, int], tuple[list[int], list[PackedTable]]] = {}
        for blob, start in chunks:
            offsets, packed = from_column(blob, tuple[list[int], PackedTable])
            times, tables = by_shape.setdefault((packed.rows, packed.columns, packed.item_bytes), ([], []))
            times += [start + offset for offset in offsets]
            tables.append(packed)
        return Slots.joined([Slots._of_tables(*alike) for alike in by_shape.values()])

    @staticmethod
    def _of_tables(times: list[int], tables: list[PackedTable]) -> Slots:
        width = tables[0].rows // 3
        stacked = unpack_tables(tables).reshape(len(tables), 3, width, tables[0].columns)
        means, peaks, counts = stacked.transpose(1, 0, 3, 2).reshape(3, len(times), width)
        return Slots(np.array(times, np.int64), means / 10 * counts, peaks.astype(np.uint8), counts.astype(np.int64))

    @staticmethod
    def joined(parts: Sequence[Slots]) -> Slots:
        parts = [part for part in parts if len(part.times)] or [Slots.of_samples([])]
        if len(parts) == 1:
            return parts[0]
        width = max(part.width for part in parts)
        parts = [part.widened(width) for part in parts]
        whole = Slots(
            np.concatenate([part.times for part in parts]),
            np.concatenate([part.total for part in parts]),
            np.concatenate([part.peak for part in parts]),
            np.concatenate([part.count for part in parts]),
        )
        return whole if (np.diff(whole.times) >= 0).all() else whole.rows(np.argsort(whole.times, kind="stable"))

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

    def rows(self, chosen: NDArray[np.intp] | NDArray[np.bool_] | slice) -> Slots:
        return Slots(self.times[chosen], self.total[chosen], self.peak[chosen], self.count[chosen])

    def regrouped(self, step_ms: int) -> Slots:
        """One row for each step that has any, at the step's start."""
        starts, firsts = np.unique(self.times - self.times % step_ms, return_index=True)
        if len(starts) == len(self.times):
            return Slots(starts, self.total, self.peak, self.count)
        total, count = np.add.reduceat(self.total, firsts), np.add.reduceat(self.count, firsts)
        return Slots(starts, total, np.maximum.reduceat(self.peak, firsts), count)

    def overlaid_with(self, newer: Slots) -> Slots:
        """Where both have a time, the row made from more samples stays.

        So rolling up twice changes nothing, and a stray sample cannot replace a row whose own samples have expired.
        """
        both = Slots.joined([self, newer])
        if np.diff(both.times).all():
            return both
        order = np.lexsort((np.arange(len(both.times)), both.count.sum(axis=1), both.times))
        is_last_of_its_time = np.diff(both.times[order], append=-1) != 0
        return both.rows(order[is_last_of_its_time])

    def packed(self, start: int) -> bytes:
        """As offsets from the start, and a table of each CPU's means in tenths, then peaks, then counts."""
        table = np.hstack([np.rint(self.mean * 10), self.peak, np.minimum(self.count, 0xFFFF)]).astype(np.uint16)
        return to_column(((self.times - start).tolist(), pack_table(table.T)))
