"""The free CPUs of exclusive pools at even steps of the past, which is what a trend is made from."""

from collections.abc import Iterable
from typing import Any

from django.db.models import F, Min, Q
from django.db.models.lookups import GreaterThan

from cpumodel.codec import from_json
from cpumodel.document import Pool
from cpumodel.fit.trend import Series
from cpumodel.moments import SECOND
from dashboard.history.models import PoolVersion, Presence
from dashboard.queries.common import batches

_STEPS = 48


def trend_times(start: int, end: int) -> range:
    """From the start of the period, or of history if that is later, so that a young store has a trend too."""
    first = Presence.objects.aggregate(first=Min("first"))["first"]
    step = max(SECOND, (end - max(start, first or end)) // _STEPS // SECOND * SECOND)
    return range(end - _STEPS * step, end + 1, step)


class FreeHistory:
    """At each of the times but the last. Each pool comes after its node's key and name."""

    def __init__(self, pools: Iterable[tuple[int, str, Pool]], times: range) -> None:
        self._times = times[:-1]
        self._free: dict[tuple[str, str, str], list[int | None]] = {}
        for some in batches(list({node: name for node, name, _ in pools}.items())):
            self._read(dict(some))

    def of(self, node: str, pool: Pool) -> Series:
        return self._free.get((node, pool.manager, pool.name)) or [None] * len(self._times)

    def _read(self, names: dict[int, str]) -> None:
        times = self._times
        # Only the versions that hold one of the times leave the database, however often a pool changed.
        before = times.start % times.step + 1
        holds_a_time: Any = GreaterThan((F("end") - before) / times.step, (F("start") - before) / times.step)
        versions = PoolVersion.objects.filter(
            Q(end=None) | Q(holds_a_time, end__gt=times[0]), node__in=names, role="exclusive", start__lte=times[-1]
        )
        for node, start, end, stored in versions.values_list("node", "start", "end", "pool"):
            pool = from_json(bytes(stored), Pool)
            free = self._free.setdefault((names[node], pool.manager, pool.name), [None] * len(times))
            first = max(0, -(-(start - times.start) // times.step))
            last = len(times) if end is None else min(len(times), -(-(end - times.start) // times.step))
            free[first:last] = [pool.capacity.free if pool.capacity else None] * (last - first)
