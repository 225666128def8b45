"""Exclusive CPU-hours by namespace, for showback."""

from collections import defaultdict
from itertools import groupby, pairwise

from cpumodel.answers import CpuHours
from cpumodel.codec import from_json
from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.document import Container
from cpumodel.moments import HOUR
from dashboard.queries.assignments import end_of, find_assignments
from dashboard.queries.common import Period, TooLargeError

MAX_INTERVALS = 500_000


def cpu_hours(period: Period, now: int, node: str | None = None, namespace: str | None = None) -> list[CpuHours]:
    """Largest first. Gaps and the future count for nothing."""
    rows = find_assignments(period, now, node=node, namespace=namespace, exclusive=True)
    if rows[MAX_INTERVALS : MAX_INTERVALS + 1].exists():
        raise TooLargeError(f"The period has over {MAX_INTERVALS} intervals. Ask for its halves, and add them up.")
    totals: dict[tuple[str | None, bool], int] = defaultdict(int)
    for _, of_node in groupby(rows.order_by("node_id").iterator(), key=lambda row: row.node_id):
        by_pod: dict[tuple[str | None, bool, str], list[tuple[Period, CpuSet]]] = defaultdict(list)
        for row in of_node:
            container = from_json(bytes(row.container), Container)
            span = Period(max(row.start, period.start), min(end_of(row, now) or now, period.end, now))
            by_pod[row.namespace, row.node.simulated, container.pod_uid].append((span, container.declared or NO_CPUS))
        for (its_namespace, simulated, _), grants in by_pod.items():
            totals[its_namespace, simulated] += _cpu_milliseconds(grants)
    hours = [
        CpuHours(namespace=name, simulated=simulated, cpu_hours=round(ms / HOUR, 6))
        for (name, simulated), ms in totals.items()
    ]
    return sorted(hours, key=lambda entry: (-entry.cpu_hours, entry.namespace or ""))


def _cpu_milliseconds(grants: list[tuple[Period, CpuSet]]) -> int:
    """A CPU counts once, also where an init container and its successor both have it."""
    waiting = sorted(grants, key=lambda grant: grant[0], reverse=True)
    held: list[tuple[Period, CpuSet]] = []
    total = 0
    for start, end in pairwise(sorted({edge for span, _ in grants for edge in span})):
        while waiting and waiting[-1][0].start <= start:
            held.append(waiting.pop())
        held = [(span, cpus) for span, cpus in held if span.end > start]
        total += (end - start) * len(CpuSet.union(cpus for _, cpus in held))
    return total
