"""The fleet as Prometheus metrics. No series is per CPU or per container."""

from collections import Counter
from collections.abc import Iterator

from django.db.models import Count
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from cpumodel import __version__
from cpumodel.codec import from_json
from cpumodel.document import SEVERITIES, Pool
from cpumodel.moments import SECOND
from dashboard.history.documents import present_nodes
from dashboard.history.entries import unresolved
from dashboard.queries.findings import accepted_versions
from dashboard.queries.pools import find_pools
from dashboard.usage.roll_up import due_chunks
from dashboard.usage.tiers import ROLL_UPS

_NODE = ["node", "simulated"]
_POOL = [*_NODE, "manager", "pool"]
_CAPACITY = {
    "held": ("coreatlas_pool_held_cpus", "CPUs of an exclusive pool that are granted."),
    "free": ("coreatlas_pool_free_cpus", "CPUs of an exclusive pool that are free."),
    "free_cores": ("coreatlas_pool_free_cores", "Whole cores of an exclusive pool that are free."),
}


class FleetCollector(Collector):
    """What is unknown has no series; a silent node has no pools."""

    def __init__(self, now: int) -> None:
        self._now = now

    def collect(self) -> Iterator[Metric]:
        yield from _node_metrics()
        yield from self._pool_metrics()
        yield from _finding_metrics(self._now)
        build = GaugeMetricFamily("coreatlas_build_info", "The dashboard's version.", labels=["version"])
        build.add_metric([__version__], 1)
        yield build
        due = sum(due_chunks(fine, coarse, self._now).count() for fine, coarse in ROLL_UPS)
        yield GaugeMetricFamily("coreatlas_rollup_due_chunks", "Usage chunks waiting to be rolled up.", value=due)

    def _pool_metrics(self) -> Iterator[Metric]:
        sizes = GaugeMetricFamily("coreatlas_pool_cpus", "CPUs in a pool.", labels=[*_POOL, "role"])
        capacities = {field: GaugeMetricFamily(*about, labels=_POOL) for field, about in _CAPACITY.items()}
        for node, simulated, stored in find_pools(None, self._now).values_list("node__name", "node__simulated", "pool"):
            pool = from_json(bytes(stored), Pool)
            labels = [node, _flag(simulated), pool.manager, pool.name]
            size = len(pool.cpus) if pool.cpus is not None else pool.capacity.total if pool.capacity else None
            if size is not None:
                sizes.add_metric([*labels, pool.role], size)
            for field, family in capacities.items():
                if (value := getattr(pool.capacity, field, None)) is not None:
                    family.add_metric(labels, value)
        yield from (sizes, *capacities.values())


def _node_metrics() -> Iterator[Metric]:
    up = GaugeMetricFamily("coreatlas_node_reporting", "1 unless the node is silent.", labels=_NODE)
    heard = GaugeMetricFamily("coreatlas_node_last_report_timestamp_seconds", "When it last reported.", labels=_NODE)
    offset = GaugeMetricFamily("coreatlas_node_clock_offset_seconds", "How far its clock is behind.", labels=_NODE)
    rows = present_nodes().values_list("name", "simulated", "is_silent", "heard_at", "clock_offset_ms")
    for name, simulated, is_silent, heard_at, clock_offset_ms in rows:
        labels = [name, _flag(simulated)]
        up.add_metric(labels, not is_silent)
        heard.add_metric(labels, (heard_at or 0) / SECOND)
        offset.add_metric(labels, clock_offset_ms / SECOND)
    yield from (up, heard, offset)


def _finding_metrics(now: int) -> Iterator[Metric]:
    by_node = GaugeMetricFamily(
        "coreatlas_node_findings", "Open findings that are not accepted.", labels=[*_NODE, "code", "severity"]
    )
    totals: Counter[tuple[str, str]] = Counter({(severity, _flag(False)): 0 for severity in SEVERITIES})
    opened, accepted = unresolved().filter(state="open"), accepted_versions(None, now)
    rows = opened.exclude(pk__in=accepted).values_list("node__name", "node__simulated", "code", "severity")
    for node, simulated, code, severity, number in rows.annotate(Count("pk")):
        by_node.add_metric([node, _flag(simulated), code, severity], number)
        totals[severity, _flag(simulated)] += number
    fleet = GaugeMetricFamily("coreatlas_findings", "Their sum over the fleet.", labels=["severity", "simulated"])
    for labels, number in totals.items():
        fleet.add_metric(labels, number)
    put_aside = GaugeMetricFamily(
        "coreatlas_accepted_findings", "Open findings that are accepted.", labels=["simulated"]
    )
    numbers = Counter(opened.filter(pk__in=accepted).values_list("node__simulated", flat=True))
    for simulated in sorted({False, *numbers}):
        put_aside.add_metric([_flag(simulated)], numbers[simulated])
    yield from (by_node, fleet, put_aside)


def _flag(value: bool) -> str:
    return str(value).lower()
