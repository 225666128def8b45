"""Container counters over time. A reading and a roll-up have the same shape: a total, and its recent growth."""

from __future__ import annotations

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cpumodel.report import ContainerCounters, CpuCounters
from dashboard.history.packing import Blob, unpack
from dashboard.usage.columns import from_column, to_column
from dashboard.usage.tables import PackedTable, pack_table, unpack_table

# `ContainerCounters` as tuples, which are quicker to make and to take apart.
_Counts = tuple[int | None, int | None, int | None, int | None]
_Reading = tuple[str, _Counts, _Counts | None, int]

_CONTAINER, _AT, _HAS_RECENT, _INTERVAL = range(4)
_RECENT, _TOTAL = slice(4, 8), slice(8, 12)
_SUMMED = slice(_INTERVAL, _RECENT.stop)
_FIELDS = _TOTAL.stop
_UNKNOWN = -1
_NO_COUNTS = (None,) * 4
_LARGEST_COUNT = 2**63 - 1


@dataclass(frozen=True)
class Readings:
    """A row per field and a column per reading, by container and then time. A container is its place in `ids`."""

    ids: list[str]
    table: NDArray[np.int64]

    @staticmethod
    def of_packed(by_time: Mapping[int, bytes]) -> Readings:
        found = {(one[0], at): one for at, blob in by_time.items() for one in unpack(blob, list[_Reading])}
        ids = sorted({container for container, _ in found})
        places = {container: place for place, container in enumerate(ids)}
        values: list[int | None] = []
        for (container, at), (_, total, recent, interval_ms) in found.items():
            values += (places[container], at, recent is not None, interval_ms, *(recent or _NO_COUNTS), *total)
        table = np.array([_UNKNOWN if value is None else value for value in values], np.int64).reshape(-1, _FIELDS).T
        return Readings(ids, table[:, np.lexsort((table[_AT], table[_CONTAINER]))])

    @staticmethod
    def unpacked(blob: Blob, start: int) -> Readings:
        ids, offsets, packed = from_column(blob, tuple[list[str], list[int], PackedTable])
        table = unpack_table(packed).view(np.int64)
        table[_TOTAL] += np.cumsum(table[_RECENT], axis=1)
        table[_AT] = np.array(offsets, np.int64)[table[_AT]] + start
        return Readings(ids, table)

    def packed(self, start: int) -> bytes:
        """A total is mostly the one before and its growth. Less all the growth, it changes once for each container."""
        table = self.table.copy()
        offsets, table[_AT] = np.unique(table[_AT] - start, return_inverse=True)
        table[_TOTAL] -= np.cumsum(table[_RECENT], axis=1)
        return to_column((self.ids, offsets.tolist(), pack_table(table.view(np.uint64))))

    @staticmethod
    def overlaid(parts: Sequence[Readings]) -> Readings:
        """Where several have a container's step, the one that covers most time stays, as with usage; else the last."""
        ids = sorted({container for part in parts for container in part.ids})
        places = {container: place for place, container in enumerate(ids)}
        tables = [np.empty((_FIELDS, 0), np.int64)]
        for part in parts:
            containers = np.array([places[container] for container in part.ids], np.int64)[part.table[_CONTAINER]]
            tables.append(np.vstack([containers, part.table[_AT:]]))
        table = np.concatenate(tables, axis=1)
        table = table[:, np.lexsort((table[_INTERVAL], table[_AT], table[_CONTAINER]))]
        return Readings(ids, table[:, _lasts(table[_CONTAINER], table[_AT])])

    def only(self, wanted: Container[str]) -> Readings:
        is_wanted = np.array([container in wanted for container in self.ids], bool)
        return Readings(self.ids, self.table[:, is_wanted[self.table[_CONTAINER]]])

    def regrouped(self, step_ms: int) -> Readings:
        """One for each container and step, at the step's start: its last total, and the growth of those with any."""
        table = self.table
        starts = table[_AT] - table[_AT] % step_ms
        lasts = _lasts(table[_CONTAINER], starts)
        if not len(lasts):
            return self
        firsts = np.append(0, lasts[:-1] + 1)
        grown = table[_SUMMED] * table[_HAS_RECENT]
        sums = np.add.reduceat(grown, firsts, axis=1)
        sums[np.add.reduceat(grown, firsts, axis=1, dtype=np.float64) >= _LARGEST_COUNT] = _LARGEST_COUNT
        sums[np.minimum.reduceat(grown, firsts, axis=1) == _UNKNOWN] = _UNKNOWN
        steps = table[:, lasts]
        steps[_AT], steps[_HAS_RECENT] = starts[lasts], np.maximum.reduceat(table[_HAS_RECENT], firsts)
        steps[_SUMMED] = np.where(steps[_HAS_RECENT], sums, steps[_SUMMED])
        return Readings(self.ids, steps)

    def between(self, start: int, end: int) -> Readings:
        return Readings(self.ids, self.table[:, (self.table[_AT] >= start) & (self.table[_AT] < end)])

    def by_time(self) -> dict[int, list[ContainerCounters]]:
        found: dict[int, list[ContainerCounters]] = {}
        values = self.table.astype(object)
        values[self.table == _UNKNOWN] = None
        for one in values.T.tolist():
            recent = CpuCounters(*one[_RECENT]) if one[_HAS_RECENT] else None
            reading = ContainerCounters(self.ids[one[_CONTAINER]], CpuCounters(*one[_TOTAL]), recent, one[_INTERVAL])
            found.setdefault(one[_AT], []).append(reading)
        return found


def _lasts(containers: NDArray[np.int64], times: NDArray[np.int64]) -> NDArray[np.intp]:
    """Where each run of equal pairs ends."""
    return np.flatnonzero(np.diff(containers, append=-1) | np.diff(times, append=-1))
