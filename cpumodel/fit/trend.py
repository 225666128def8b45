"""Free CPUs over time, and when they would run out if that went on."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import pairwise
from statistics import correlation, linear_regression

from msgspec import Struct

from cpumodel.moments import DAY, HOUR, SECOND, to_datetime

Series = Sequence[int | None]

_FEWEST_POINTS = 12
_SHORTEST_SPAN_MS = HOUR
_LEAST_R_SQUARED = 0.8
_FURTHEST_SPANS = 10
_LEAST_PRESENT = 0.9
_UNKNOWN = "The free CPUs are unknown."
_TOO_SHORT = "There is too little history for a trend."


class Trend(Struct, frozen=True, kw_only=True):
    """`free` has a value every `step` seconds from `start`, the last of them for the moment asked about.

    `cpus_per_day` and `runs_out_at` are null unless the history supports them, and `note` says why.
    """

    start: datetime
    step: float
    free: list[int | None]
    cpus_per_day: float | None = None
    runs_out_at: datetime | None = None
    note: str

    @property
    def is_judged(self) -> bool:
        """Whether there was enough history to tell a trend from none."""
        return self.note not in (_UNKNOWN, _TOO_SHORT)


def summed(members: Sequence[Series], length: int) -> list[int | None]:
    """Where a few members have no data, their nearest values stand in, so that a silent or new node is no change."""
    if not members:
        return [None] * length
    filled = (_filled(series) if None in series else series for series in members)
    totals: Iterable[int] = map(sum, zip(*filled, strict=True))
    present = (len(members) - values.count(None) for values in zip(*members, strict=True))
    return [
        total if number >= _LEAST_PRESENT * len(members) else None
        for total, number in zip(totals, present, strict=True)
    ]


def trend_of(times: range, free: list[int | None]) -> Trend:
    points = [(at, value) for at, value in zip(times, free, strict=True) if value is not None]
    per_day, runs_out_at, note = _estimate(points, times[-1])
    return Trend(
        start=to_datetime(times[0]),
        step=times.step / SECOND,
        free=free,
        cpus_per_day=per_day,
        runs_out_at=None if runs_out_at is None else to_datetime(runs_out_at),
        note=note,
    )


def _estimate(points: list[tuple[int, int]], now: int) -> tuple[float | None, int | None, str]:
    if not points or points[-1][0] != now:
        return None, None, _UNKNOWN
    if points[-1][1] == 0:
        return None, None, "No CPU is free."
    span = now - points[0][0]
    if len(points) < _FEWEST_POINTS or span < _SHORTEST_SPAN_MS:
        return None, None, _TOO_SHORT
    days, values = [(at - now) / DAY for at, _ in points], [value for _, value in points]
    if len(set(values)) == 1:
        return 0.0, None, "The number of free CPUs has not changed."
    slope = linear_regression(days, values).slope
    # One rollout is a step, however long it takes. A trend shows in every third of the time.
    thirds = [values[(len(values) - 1) * third // 3] for third in range(4)]
    is_lasting = all((later - earlier) * slope > 0 for earlier, later in pairwise(thirds))
    if not is_lasting or correlation(days, values) ** 2 < _LEAST_R_SQUARED:
        return None, None, "The free CPUs show no steady trend."
    if slope > 0:
        return round(slope, 2), None, "The free CPUs are growing."
    left_ms = round(values[-1] / -slope * DAY)
    if left_ms > _FURTHEST_SPANS * span:
        return round(slope, 2), None, "The free CPUs are falling, too slowly for this much history to date their end."
    return round(slope, 2), now + left_ms, "The free CPUs are falling steadily."


def _filled(series: Series) -> list[int]:
    last = next((value for value in series if value is not None), 0)
    return [last := last if value is None else value for value in series]
