"""The free CPUs of every exclusive pool: the present number, or else the last that was known."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Subquery

from cpumodel.codec import from_json
from cpumodel.document import Pool
from cpumodel.summary import Summary
from cpumodel.timeline import GAP_MS
from dashboard.history.documents import present_nodes, with_summaries
from dashboard.history.models import PoolVersion
from dashboard.queries.common import lasting_now

_VERSIONS_SEARCHED = 50
_REMEMBERED = 20_000


class Stock(NamedTuple):
    """`known_until` is `None` while the numbers are current. They have then been the same `since`, or longer."""

    node: int
    pool: Pool
    free: int
    total: int
    known_until: int | None = None
    since: int | None = None


def read_stocks(now: int) -> Iterator[Stock]:
    pools = PoolVersion.objects.filter(role="exclusive")
    current = pools.filter(lasting_now(now)).values_list("node", "pool", "start")
    stocks = [(node, _stock(node, _pool(bytes(pool)), since=start)) for node, pool, start in current]
    known = {node for node, _ in stocks} - {node for node, stock in stocks if stock is None}
    yield from (stock for node, stock in stocks if stock and stock.total and node in known)

    its_pools = pools.filter(node=OuterRef("pk"))
    newest = Subquery(its_pools.order_by("-start").values("id")[:1])
    once_had_one = present_nodes().filter(Exists(its_pools))
    missing = [node for node in once_had_one.values_list("pk", flat=True) if node not in known]
    rows = once_had_one.filter(pk__in=missing).annotate(newest=newest)
    for node, heard_at, summary, version in with_summaries(rows).values_list(
        "pk", "heard_at", "stored_summary", "newest"
    ):
        is_silent = now >= (heard_at or 0) + GAP_MS
        if not _pins_nothing(bytes(summary or b"")):
            for stock in _last_known(node, version, is_silent):
                yield stock._replace(known_until=stock.known_until or heard_at)


@lru_cache(_REMEMBERED)
def _pool(stored: bytes) -> Pool:
    return from_json(stored, Pool)


def _stock(node: int, pool: Pool, known_until: int | None = None, since: int | None = None) -> Stock | None:
    capacity = pool.capacity
    if capacity is None or capacity.free is None or capacity.total is None:
        return None
    return Stock(node, pool, capacity.free, capacity.total, known_until, since)


def _pins_nothing(stored_summary: bytes) -> bool:
    """Whether the node is known to have no exclusive pool any more, as after a change of policy."""
    summary = from_json(stored_summary, Summary)
    return bool(summary.managers and summary.capacity is None and summary.map and summary.map.exclusive is not None)


@lru_cache(_REMEMBERED)
def _last_known(node: int, _newest_version: str, _is_silent: bool) -> list[Stock]:
    """The pools as they last stood together. The other arguments tell when to look again."""
    versions = PoolVersion.objects.filter(node=node, role="exclusive").order_by("-start")[:_VERSIONS_SEARCHED]
    found = [_stock(node, _pool(bytes(pool)), end) for pool, end in versions.values_list("pool", "end")]
    stocks = [stock for stock in found if stock and stock.total]
    newest = {(stock.pool.manager, stock.pool.name): stock for stock in reversed(stocks)}
    return [stock for stock in newest.values() if stock.known_until in (None, stocks[0].known_until)]
