"""Room for exclusive CPUs, and its trend."""

from typing import Any

from django.db.models import QuerySet
from msgspec.structs import replace

from cpumodel.document import Pool
from cpumodel.fit.capacity import Headroom, Part, headroom_of, part_of
from cpumodel.fit.demand import Demand
from cpumodel.outline import Room
from dashboard.queries.free_history import FreeHistory, trend_times
from dashboard.queries.outlines import outlines


def headrooms(
    nodes: QuerySet[Any], at: int | None, now: int, start: int, size: int, per: str, group_by: str | None = None
) -> list[Headroom]:
    """`per` is `pool`, `node` or `group`. Without `group_by`, all nodes are one group."""
    rooms = sorted(outlines(nodes, at, now, Room), key=lambda one: one.name)
    times, demand = trend_times(start, now if at is None else at), Demand.of_count(size)
    history = FreeHistory(((one.pk, one.name, pool) for one in rooms for pool in one.part.pools), times)
    groups: dict[tuple[bool, tuple[tuple[str, str | None], ...]], list[Part]] = {}
    for one in rooms:
        site, pools = replace(one.part.site, simulated=one.simulated), one.part.pools
        shares: list[tuple[dict[str, str | None], list[Pool]]]
        if per == "pool":
            shares = [({"node": site.name, "manager": p.manager, "pool": p.name}, [p]) for p in pools]
        elif per == "node":
            shares = [({"node": site.name}, pools)]
        else:
            shares = [({"group": site.node.labels.get(group_by) if site.node and group_by else None}, pools)]
        for identity, its_pools in shares:
            if part := part_of(site, its_pools, demand, one.is_silent):
                groups.setdefault((site.simulated, tuple(identity.items())), []).append(part)
    found = [headroom_of(parts, size, times, history.of, **dict(identity)) for (_, identity), parts in groups.items()]
    return (
        sorted(found, key=lambda one: (one.group is None, one.group or "", one.simulated)) if per == "group" else found
    )
