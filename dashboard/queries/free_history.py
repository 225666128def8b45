"""The free CPUs of exclusive pools at even steps of the past, which is what a trend is made from."""

from collections.abc import Iterable
from itertools import chain

import msgspec
from django.db.models import Min

from cpumodel.document import Pool
from cpumodel.fit.trend import Series
from cpumodel.moments import SECOND
from dashboard.history import sql
from dashboard.history.at_once import fetch_at_once
from dashboard.history.models import PoolVersion, Presence
from dashboard.queries.common import batches

_STEPS = 48
# One step down an index for each pool and time, however often the pool has changed.
_FREE_AT = f"""COALESCE((
    SELECT CASE WHEN "end" IS NULL OR "end" > {{at}} THEN CAST(free AS TEXT) END FROM {PoolVersion._meta.db_table}
    WHERE node_id = pool.column1 AND manager = pool.column2 AND name = pool.column3
        AND free IS NOT NULL AND start <= {{at}}
    ORDER BY start DESC LIMIT 1
), 'null')"""


def trend_times(start: int, end: int) -> range:
    """From the start of the period, or of history if that is later, so that a young store has a trend too."""
    first = Presence.objects.aggregate(first=Min("first"))["first"]
    step = max(SECOND, (end - max(start, first or end)) // _STEPS // SECOND * SECOND)
    return range(end - _STEPS * step, end + 1, step)


class FreeHistory:
    """At each of the times but the last. Each pool comes after its node's key and name."""

    def __init__(self, pools: Iterable[tuple[int, str, Pool]], times: range) -> None:
        names = {(node, pool.manager, pool.name): name for node, name, pool in pools}
        # As one text, which is read faster than as many columns.
        series = " || ',' || ".join(_FREE_AT.format(at=at) for at in times[:-1])
        self._free: dict[tuple[str, str, str], Series] = {}
        for some in batches(list(names), 2000):
            statement = f"SELECT pool.*, {series} FROM (VALUES {', '.join(map(sql.marks, some))}) AS pool"
            for node, manager, name, free in fetch_at_once(statement, list(chain.from_iterable(some)), width=4):
                self._free[names[node, manager, name], manager, name] = msgspec.json.decode(f"[{free}]")

    def of(self, node: str, pool: Pool) -> Series:
        return self._free[node, pool.manager, pool.name]
