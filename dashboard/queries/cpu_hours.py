"""Exclusive CPU-hours by namespace or workload, for showback."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby, pairwise

from django.db.models import Q

from cpumodel.answers import CpuHours
from cpumodel.cpuset import CpuSet
from cpumodel.moments import HOUR
from cpumodel.selector import Requirement
from cpumodel.tenants.tenant import Tenant
from dashboard.history.models import Assignment
from dashboard.history.packing import cpus_in_mask
from dashboard.queries.assignments import end_of, find_assignments
from dashboard.queries.common import Period, TooLargeError
from dashboard.queries.labels import selected_nodes
from dashboard.queries.tenants import own_rows

MAX_INTERVALS = 500_000


def cpu_hours(
    period: Period,
    now: int,
    node: str | None = None,
    namespace: str | None = None,
    selector: Sequence[Requirement] | None = None,
    group_by: str = "namespace",
    tenant: Tenant | None = None,
) -> list[CpuHours]:
    """Largest first. Gaps and the future count for nothing."""
    rows = find_assignments(period, now, node=node, exclusive=True)
    if namespace:  # A grant has no names at first.
        rows = rows.filter(Q(namespace=namespace) | Q(namespace=None))
    if tenant:
        rows = rows.filter(own_rows(tenant) | Q(namespace=None))
    if selector:
        rows = rows.filter(node__in=selected_nodes(selector, None))
    if rows[MAX_INTERVALS : MAX_INTERVALS + 1].exists():
        raise TooLargeError(f"The period has over {MAX_INTERVALS} intervals. Ask for its halves, and add them up.")
    totals: dict[tuple[str | None, str | None, bool], int] = defaultdict(int)
    for _, same_pod in groupby(rows.order_by("node_id", "pod_uid").iterator(), key=lambda r: (r.node_id, r.pod_uid)):
        of_pod = list(same_pod)
        its_namespace = next((row.namespace for row in of_pod if row.namespace), None)
        workload = next((row.workload for row in of_pod if row.workload and group_by == "workload"), None)
        if namespace in (None, its_namespace) and (tenant is None or its_namespace in tenant.namespaces):
            grants = [_grant(row, period, now) for row in of_pod]
            totals[its_namespace, workload, of_pod[0].node.simulated] += _cpu_milliseconds(grants)
    hours = [
        CpuHours(namespace=name, workload=workload, simulated=simulated, cpu_hours=round(ms / HOUR, 6))
        for (name, workload, simulated), ms in totals.items()
    ]
    return sorted(hours, key=lambda entry: (-entry.cpu_hours, entry.namespace or "", entry.workload or ""))


def _grant(row: Assignment, period: Period, now: int) -> tuple[Period, CpuSet]:
    span = Period(max(row.start, period.start), min(end_of(row, now) or now, period.end, now))
    return span, cpus_in_mask(row.owned_mask)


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
