"""The rows that a viewer who is limited to namespaces may see. Without a tenant, each condition holds for all."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from django.db.models import Q, QuerySet

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.moments import LAST_MOMENT
from cpumodel.tenants.findings import NODE_EVENTS, NODE_WIDE_CODES, POD_EVENTS
from cpumodel.tenants.tenant import Tenant
from dashboard.history.models import Assignment, Node
from dashboard.history.packing import cpu_mask, cpus_in_mask
from dashboard.queries.common import Period, batches


def own_rows(tenant: Tenant | None) -> Q:
    return Q() if tenant is None else Q(namespace__in=tenant.namespaces)


def own_findings(tenant: Tenant | None) -> Q:
    if tenant is None:
        return Q()
    node_wide = Q(code__in=NODE_WIDE_CODES)
    names = "|".join(map(re.escape, tenant.namespaces))  # SQLite's LIKE would ignore case.
    return node_wide | Q(namespaces__regex=f",({names}),") if names else node_wide


def own_events(tenant: Tenant | None) -> Q:
    return Q() if tenant is None else Q(kind__in=NODE_EVENTS) | Q(own_rows(tenant), kind__in=POD_EVENTS)


def own_pools(tenant: Tenant | None) -> Q:
    """Not the NRI plugin's shared pools, since a balloon may be named after a tenant."""
    return Q() if tenant is None else ~Q(manager="nri", role="shared")


def taken_in(tenant: Tenant, node: Node, period: Period) -> Iterator[tuple[Period, CpuSet]]:
    """The others' grants. One that a gap ended is taken to have ended there, since no load is known after that."""
    rows = _grants_of_others(tenant, period.start).filter(node=node, start__lt=period.end)
    for start, end, mask in rows.values_list("start", "end", "owned_mask").iterator():
        yield Period(start, end or LAST_MOMENT), cpus_in_mask(mask)


def taken_since(tenant: Tenant, nodes: Sequence[str], since: int) -> dict[str, CpuSet]:
    taken = dict.fromkeys(nodes, NO_CPUS)
    for some in batches(nodes):
        rows = _grants_of_others(tenant, since).filter(node__name__in=some)
        for node, mask in rows.values_list("node__name", "owned_mask"):
            taken[node] |= cpus_in_mask(mask)
    return taken


def _grants_of_others(tenant: Tenant, since: int) -> QuerySet[Any]:
    lasting = Assignment.objects.filter(Q(end=None) | Q(end__gt=since))
    return lasting.exclude(own_rows(tenant)).exclude(owned_mask=cpu_mask(NO_CPUS))
