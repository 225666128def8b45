"""Room for more exclusive CPUs: of a pool, of a node, or of many nodes together."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from cpumodel.assemble import total_capacity
from cpumodel.document import Capacity, Pool
from cpumodel.fit.demand import Demand
from cpumodel.fit.nodes import fit_on
from cpumodel.fit.sites import Site
from cpumodel.fit.trend import Series, Trend, summed, trend_of

_UNKNOWN = Capacity(None, None, None, None, None)


class Headroom(Struct, frozen=True, kw_only=True):
    """`group`, `node`, `manager` and `pool` say what it is of, as far as they apply.

    Each number covers the nodes for which it is known; `unknown_nodes` lack their free CPUs or their `room`.
    `room` is how many more pods of `size` exclusive CPUs would be admitted.
    """

    group: str | None = None
    node: str | None = None
    manager: str | None = None
    pool: str | None = None
    simulated: bool
    nodes: int
    unknown_nodes: int
    total: int | None
    held: int | None
    free: int | None
    free_cores: int | None
    largest_fit: int | None
    size: int
    room: int | None
    trend: Trend


class Part(NamedTuple):
    """One node's share in a `Headroom`: one of its exclusive pools, or all of them."""

    site: Site
    pools: list[Pool]
    capacity: Capacity
    room: int | None


def part_of(site: Site, pools: Iterable[Pool], demand: Demand, is_silent: bool) -> Part | None:
    """`None` for a node that is known to pin nothing."""
    exclusive = [pool for pool in pools if pool.capacity]
    if not exclusive and not site.doubt:
        return None
    site = site.silenced() if is_silent else site
    has_kubelet = any(pool.manager == "kubelet" for pool in exclusive)
    asked = replace(
        site, kubelet=site.kubelet if has_kubelet else None, pools=[p for p in site.pools if p in exclusive]
    )
    capacity = None if is_silent else total_capacity(exclusive)
    return Part(site, exclusive, capacity or _UNKNOWN, fit_on(asked, demand).replicas)


def headroom_of(
    parts: Sequence[Part], size: int, times: range, history: Callable[[str, Pool], Series], **identity: str | None
) -> Headroom:
    """`history` gives a pool's free CPUs at each of `times` but the last."""
    known = [part for part in parts if part.capacity.free is not None]
    series = [
        [*history(part.site.name, pool), pool.capacity.free] for part in known for pool in part.pools if pool.capacity
    ]

    def of_known(combine: Callable[[list[int]], int], numbers: Iterable[int | None]) -> int | None:
        given = [number for number in numbers if number is not None]
        return combine(given) if given else None

    return Headroom(
        **identity,
        simulated=parts[0].site.simulated,
        nodes=len(parts),
        unknown_nodes=sum(part.capacity.free is None or part.room is None for part in parts),
        total=of_known(sum, (part.capacity.total for part in known)),
        held=of_known(sum, (part.capacity.held for part in known)),
        free=of_known(sum, (part.capacity.free for part in known)),
        free_cores=of_known(sum, (part.capacity.free_cores for part in known)),
        largest_fit=of_known(max, (part.capacity.largest_fit for part in known)),
        size=size,
        room=of_known(sum, (part.room for part in parts)),
        trend=trend_of(times, summed(series, len(times))),
    )
