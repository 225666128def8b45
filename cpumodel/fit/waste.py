"""Exclusive CPUs that do no work: held but idle, granted to a pod that is gone, or left by an init container."""

import math
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from msgspec import Struct

from cpumodel.cpuset import CpuSet

WasteKind = Literal["idle", "stale", "stranded"]
_NOISE_CPUS = 0.1  # Timer ticks and rounding must not cost a whole CPU.


class WastedGrant(Struct, frozen=True, kw_only=True):
    """`wasted` of its `cpus` could go. An idle one has its load in CPUs, and the size that would have sufficed."""

    kind: WasteKind
    node: str
    subject: str
    cpus: CpuSet
    wasted: int
    sufficient: int | None = None
    mean_used: float | None = None
    peak_used: float | None = None
    observed_seconds: int | None = None


class Waste(Struct, frozen=True, kw_only=True):
    """Numbers of exclusive CPUs. `sufficient` is `held` less the three kinds; `unjudged` have too few samples."""

    namespace: str | None
    workload: str | None
    simulated: bool
    held: int
    idle: int
    stale: int
    stranded: int
    sufficient: int
    unjudged: int
    grants: list[WastedGrant]


class Holding(NamedTuple):
    """One pod's exclusive CPUs on one node."""

    namespace: str | None
    workload: str | None
    simulated: bool
    held: int
    unjudged: int
    wasted: list[WastedGrant]


def sufficient_size(peak_cpus: float, peak_cores: float | None = None, per_core: int = 1) -> int:
    """`peak_cores` is given where only whole cores are granted: a polling thread's idle sibling is then no waste."""
    needed = max(1, math.ceil(peak_cpus - _NOISE_CPUS))
    if peak_cores is None:
        return needed
    return per_core * max(math.ceil(needed / per_core), math.ceil(peak_cores - _NOISE_CPUS))


def grouped(holdings: Iterable[Holding], by_workload: bool) -> list[Waste]:
    """The most wasteful first."""
    groups: dict[tuple[str | None, str | None, bool], list[Holding]] = {}
    for one in holdings:
        groups.setdefault((one.namespace, one.workload if by_workload else None, one.simulated), []).append(one)
    rows = [_total(*key, members) for key, members in groups.items()]
    return sorted(rows, key=lambda row: (row.sufficient - row.held, row.namespace or "", row.workload or ""))


def _total(namespace: str | None, workload: str | None, simulated: bool, members: Sequence[Holding]) -> Waste:
    grants = sorted((g for one in members for g in one.wasted), key=lambda g: (-g.wasted, g.node, g.subject))
    idle, stale, stranded = (sum(g.wasted for g in grants if g.kind == kind) for kind in ("idle", "stale", "stranded"))
    held = sum(one.held for one in members)
    return Waste(
        namespace=namespace,
        workload=workload,
        simulated=simulated,
        held=held,
        idle=idle,
        stale=stale,
        stranded=stranded,
        sufficient=held - idle - stale - stranded,
        unjudged=sum(one.unjudged for one in members),
        grants=grants,
    )
