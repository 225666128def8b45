"""A node's usage over time, per CPU and per container."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from cpumodel.answers import ContainerSeries, ContainerUsageSeries, Gap, UsageSeries
from cpumodel.codec import from_json
from cpumodel.containers import seconds_of, usage_of
from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.document import Container
from cpumodel.moments import to_datetime
from cpumodel.report import ContainerCounters, short_id
from cpumodel.tenants.tenant import Tenant
from cpumodel.timeline import GAP_MS
from dashboard.history import sql
from dashboard.history.models import Node
from dashboard.history.retention import horizon
from dashboard.queries.assignments import find_assignments
from dashboard.queries.common import Period, TooLargeError
from dashboard.queries.tenants import own_rows, taken_in
from dashboard.usage.series import read_counters, read_usage
from dashboard.usage.steps import choose_grid
from dashboard.usage.tiers import RAW

MAX_CONTAINER_INTERVALS = 50_000
_COUNTER_SECONDS = 60
_RUNS = "SELECT first, last FROM history_presence WHERE node_id = %s AND first < %s AND last > %s ORDER BY first"


class _Online(Struct):
    online: CpuSet | None


def usage_series(
    node: Node, period: Period, step_seconds: int | None, now: int, tenant: Tenant | None = None
) -> UsageSeries:
    ((summary,),) = sql.fetch("SELECT summary FROM history_overview WHERE node_id = %s", [node.pk])
    online = from_json(bytes(summary), _Online).online or NO_CPUS
    grid = choose_grid(node, *period, step_seconds, online.last + 1, RAW.step_seconds)
    slots = read_usage(node, grid).widened(online.last + 1)
    cpus = list(online | CpuSet.of(np.flatnonzero(slots.count.any(axis=0)).tolist()))
    unknown = slots.count[:, cpus] == 0
    times = slots.times.tolist()
    row_of = {times[row]: row for row in np.flatnonzero(~unknown.all(axis=1)).tolist()}
    for span, taken in taken_in(tenant, node, Period(grid.start, grid.end)) if tenant else ():
        steps = (slots.times > span.start - grid.step_ms) & (slots.times < span.end)
        unknown[np.ix_(steps, np.isin(cpus, list(taken)))] = True
    means, peaks = (_listed(values[:, cpus], unknown) for values in (slots.mean.round(1), slots.peak))
    return UsageSeries(
        node=node.name,
        simulated=node.simulated,
        step=grid.step_seconds,
        times=[to_datetime(at) for at in grid.times],
        cpus=cpus,
        mean=[means[row_of[at]] if at in row_of else None for at in grid.times],
        peak=[peaks[row_of[at]] if at in row_of else None for at in grid.times],
        gaps=[
            Gap(*map(to_datetime, gap))
            for gap in _gaps(node, Period(max(grid.start, horizon(now)), min(grid.end, now)))
        ],
    )


def _listed(values: NDArray[Any], unknown: NDArray[np.bool_]) -> list[list[Any]]:
    if unknown.any():
        values = values.astype(object)
        values[unknown] = None
    rows: list[list[Any]] = values.tolist()
    return rows


def container_series(
    node: Node,
    period: Period,
    step_seconds: int | None,
    now: int,
    namespace: str | None = None,
    pod: str | None = None,
    tenant: Tenant | None = None,
) -> ContainerUsageSeries:
    rows = (
        find_assignments(period, now, node=node.name, namespace=namespace, pod=pod)
        .filter(own_rows(tenant))
        .order_by("id")
    )
    stored = list(rows.values_list("container", flat=True)[: MAX_CONTAINER_INTERVALS + 1])
    if len(stored) > MAX_CONTAINER_INTERVALS:
        raise TooLargeError(f"The period has over {MAX_CONTAINER_INTERVALS} intervals. Shorten it, or name a pod.")
    containers = {c.id: c for c in (from_json(bytes(blob), Container) for blob in stored) if c.id}
    grid = choose_grid(node, *period, step_seconds, 2 * len(containers), _COUNTER_SECONDS)
    readings = read_counters(node, grid, set(map(short_id, containers)))
    series = [
        _series(container_id, container, [readings.get((at, short_id(container_id))) for at in grid.times])
        for container_id, container in containers.items()
    ]
    return ContainerUsageSeries(
        node=node.name,
        simulated=node.simulated,
        step=grid.step_seconds,
        times=[to_datetime(at) for at in grid.times],
        containers=sorted(series, key=lambda one: one.subject),
    )


def _series(container_id: str, container: Container, readings: list[ContainerCounters | None]) -> ContainerSeries:
    growth = [reading.recent if reading else None for reading in readings]
    rates = [usage_of(reading) if reading else None for reading in readings]
    return ContainerSeries(
        id=container_id,
        subject=container.subject,
        namespace=container.namespace,
        pod=container.pod,
        name=container.name,
        cpu_seconds=[seconds_of(grown.usage_usec) if grown else None for grown in growth],
        cpus_used=[rate.cpus_used if rate else None for rate in rates],
        throttled_seconds=[seconds_of(grown.throttled_usec) if grown else None for grown in growth],
        throttled_percent=[rate.throttled_percent if rate else None for rate in rates],
    )


def _gaps(node: Node, period: Period) -> Iterator[Period]:
    runs = sql.fetch(_RUNS, [node.pk, period.end, period.start - GAP_MS])
    covered_until = period.start
    for first, last in (*runs, (period.end, period.end)):
        if first > covered_until:
            yield Period(covered_until, first)
        covered_until = last + GAP_MS
