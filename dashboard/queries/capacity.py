"""Room for exclusive CPUs, and its trend."""

from collections.abc import Sequence
from typing import Any

from django.db.models import F, Min, Q
from django.db.models.lookups import GreaterThan

from cpumodel.codec import from_json
from cpumodel.document import Pool
from cpumodel.fit.capacity import Headroom, Part, headroom_of, part_of
from cpumodel.fit.sites import site_of
from cpumodel.fit.trend import Series
from cpumodel.moments import SECOND
from dashboard.history.models import PoolVersion, Presence
from dashboard.queries.common import batches
from dashboard.queries.states import explained

_STEPS = 48


def headrooms(
    nodes: Sequence[Any], at: int | None, now: int, start: int, size: int, per: str, group_by: str | None = None
) -> list[Headroom]:
    """`per` is `pool`, `node` or `group`. Without `group_by`, all nodes are one group."""
    times = trend_times(nodes, start, now if at is None else at)
    history = FreeHistory(nodes, times)
    groups: dict[tuple[bool, tuple[tuple[str, str | None], ...]], list[Part]] = {}
    for one in explained(nodes, at, now):
        site, pools = site_of(one.state, one.node.simulated), one.state.pools
        shares: list[tuple[dict[str, str | None], list[Pool]]]
        if per == "pool":
            shares = [({"node": site.name, "manager": p.manager, "pool": p.name}, [p]) for p in pools if p.capacity]
        elif per == "node":
            shares = [({"node": site.name}, pools)]
        else:
            shares = [({"group": site.node.labels.get(group_by) if site.node and group_by else None}, pools)]
        for identity, its_pools in shares:
            if part := part_of(site, its_pools, size, one.is_silent):
                groups.setdefault((site.simulated, tuple(identity.items())), []).append(part)
    found = [headroom_of(parts, size, times, history.of, **dict(identity)) for (_, identity), parts in groups.items()]
    return (
        sorted(found, key=lambda one: (one.group is None, one.group or "", one.simulated)) if per == "group" else found
    )


def trend_times(nodes: Sequence[Any], start: int, end: int) -> range:
    """From the start of the period, or of history if that is later, so that a young store has a trend too."""
    first = Presence.objects.aggregate(first=Min("first"))["first"] if nodes else None
    step = max(SECOND, (end - max(start, first or end)) // _STEPS // SECOND * SECOND)
    return range(end - _STEPS * step, end + 1, step)


class FreeHistory:
    def __init__(self, nodes: Sequence[Any], times: range) -> None:
        self._times = times[:-1]
        self._free: dict[tuple[str, str, str], list[int | None]] = {}
        for some in batches(nodes):
            self._read({node.pk: node.name for node in some})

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
