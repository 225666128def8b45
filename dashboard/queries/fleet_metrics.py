"""The fleet as Prometheus metrics. No series is per CPU or per container."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

from django.db.models import Count
from msgspec import Struct
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from cpumodel import __version__
from cpumodel.codec import from_json
from cpumodel.document import SEVERITIES
from cpumodel.moments import SECOND
from dashboard.history.at_once import at_once
from dashboard.history.documents import present_nodes
from dashboard.history.entries import unresolved
from dashboard.history.packing import cpus_in_mask
from dashboard.queries.findings import accepted_versions
from dashboard.queries.gauges import Gauge
from dashboard.queries.pools import find_pools
from dashboard.usage.roll_up import count_due

_NODE = ["node", "simulated"]
_POOL = [*_NODE, "manager", "pool"]
_CAPACITY = {
    "held": ("coreatlas_pool_held_cpus", "CPUs of an exclusive pool that are granted."),
    "free": ("coreatlas_pool_free_cpus", "CPUs of an exclusive pool that are free."),
    "free_cores": ("coreatlas_pool_free_cores", "Whole cores of an exclusive pool that are free."),
}


class _Capacity(Struct):
    total: int | None
    held: int | None
    free: int | None
    free_cores: int | None


class _Pool(Struct):
    """Its CPUs stay as text, since their mask is quicker to count."""

    manager: str
    name: str
    role: str
    cpus: str | None
    capacity: _Capacity | None = None


def fleet_gauges(now: int) -> Iterator[Gauge]:
    """What is unknown has no series; a silent node has no pools."""
    return chain(_node_metrics(), _pool_metrics(now), _finding_metrics(now))


class DashboardCollector(Collector):
    def __init__(self, now: int) -> None:
        self._now = now

    def collect(self) -> Iterator[Metric]:
        build = GaugeMetricFamily("coreatlas_build_info", "The dashboard's version.", labels=["version"])
        build.add_metric([__version__], 1)
        yield build
        due = count_due(self._now)
        meaning = "Minutes and hours of usage waiting to be rolled up."
        yield GaugeMetricFamily("coreatlas_rollup_due_chunks", meaning, value=due)


def _pool_metrics(now: int) -> Iterator[Gauge]:
    sizes = Gauge("coreatlas_pool_cpus", "CPUs in a pool.", labels=[*_POOL, "role"])
    capacities = {field: Gauge(*about, labels=_POOL) for field, about in _CAPACITY.items()}
    rows = find_pools(None, now).values_list("node__name", "node__simulated", "pool", "cpu_mask")
    for node, simulated, stored, mask in at_once(rows):
        pool = from_json(bytes(stored), _Pool)
        labels = [node, _flag(simulated), pool.manager, pool.name]
        size = len(cpus_in_mask(mask)) if pool.cpus is not None else pool.capacity.total if pool.capacity else None
        if size is not None:
            sizes.add([*labels, pool.role], size)
        for field, gauge in capacities.items():
            if (value := getattr(pool.capacity, field, None)) is not None:
                gauge.add(labels, value)
    yield from (sizes, *capacities.values())


def _node_metrics() -> Iterator[Gauge]:
    up = Gauge("coreatlas_node_reporting", "1 unless the node is silent.", labels=_NODE)
    heard = Gauge("coreatlas_node_last_report_timestamp_seconds", "When it last reported.", labels=_NODE)
    offset = Gauge("coreatlas_node_clock_offset_seconds", "How far its clock is behind.", labels=_NODE)
    rows = present_nodes().values_list("name", "simulated", "is_silent", "heard_at", "clock_offset_ms")
    for name, simulated, is_silent, heard_at, clock_offset_ms in at_once(rows):
        labels = [name, _flag(simulated)]
        up.add(labels, not is_silent)
        heard.add(labels, (heard_at or 0) / SECOND)
        offset.add(labels, clock_offset_ms / SECOND)
    yield from (up, heard, offset)


def _finding_metrics(now: int) -> Iterator[Gauge]:
    by_node = Gauge(
        "coreatlas_node_findings", "Open findings that are not accepted.", labels=[*_NODE, "code", "severity"]
    )
    totals: Counter[tuple[str, str]] = Counter({(severity, _flag(False)): 0 for severity in SEVERITIES})
    opened, accepted = unresolved().filter(state="open"), accepted_versions(None, now)
    rows = opened.exclude(pk__in=accepted).values_list("node__name", "node__simulated", "code", "severity")
    for node, simulated, code, severity, number in at_once(rows.annotate(Count("pk"))):
        by_node.add([node, _flag(simulated), code, severity], number)
        totals[severity, _flag(simulated)] += number
    fleet = Gauge("coreatlas_findings", "Their sum over the fleet.", labels=["severity", "simulated"])
    for labels, number in totals.items():
        fleet.add(labels, number)
    put_aside = Gauge("coreatlas_accepted_findings", "Open findings that are accepted.", labels=["simulated"])
    numbers = Counter(opened.filter(pk__in=accepted).values_list("node__simulated", flat=True))
    for simulated in sorted({False, *numbers}):
        put_aside.add([_flag(simulated)], numbers[simulated])
    yield from (by_node, fleet, put_aside)


def _flag(value: bool) -> str:
    return str(value).lower()
