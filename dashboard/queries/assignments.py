"""Who held what, and when."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.db.models import Exists, F, OuterRef, Q, QuerySet, TextField, Value
from django.db.models.functions import Coalesce, Concat
from msgspec.structs import asdict, replace

from cpumodel import answers
from cpumodel.codec import from_json
from cpumodel.cpuset import CpuSet
from cpumodel.document import Container
from cpumodel.moments import LAST_MOMENT, to_datetime
from cpumodel.timeline import GAP_MS
from dashboard.history.models import Assignment, Interval, Node, PoolVersion
from dashboard.history.packing import cpus_in_mask
from dashboard.queries.common import Period, bytewise, has_cpu, lasting_in, lasting_now, matching, with_node


def find_assignments(
    period: Period | None,
    now: int,
    node: str | None = None,
    cpu: int | None = None,
    namespace: str | None = None,
    pod: str | None = None,
    workload: str | None = None,
    exclusive: bool | None = None,
) -> QuerySet[Any]:
    """Without a period, the current ones. `position` orders those of one moment, and outlasts a change."""
    rows = Assignment.objects.filter(_lasting(period, now))
    rows = matching(rows, node__name=node, namespace=namespace, pod=pod, workload=workload, exclusive=exclusive)
    if cpu is not None:
        pool_had_it = PoolVersion.objects.filter(
            _lasting(period, now),
            has_cpu(cpu),
            Q(end=None) | Q(end__gt=OuterRef("start")),
            start__lt=Coalesce(OuterRef("end"), LAST_MOMENT),
            node=OuterRef("node"),
            manager=OuterRef("manager"),
            name=OuterRef("pool"),
        )
        rows = rows.filter(has_cpu(cpu) | Q(Exists(pool_had_it), follows_pool=True))
    position = Concat("node__name", Value(" "), "subject", Value(" "), "pod_uid", output_field=TextField())
    return with_node(rows).annotate(position=bytewise(position))


def on_next_nodes(rows: QuerySet[Any], after: str, limit: int) -> QuerySet[Any]:
    """Only those of the next few nodes, if they overfill a page. No index orders the fleet's containers by position."""
    nodes = Node.objects.alias(position=bytewise(F("name"))).filter(position__gte=after.partition(" ")[0])
    near = rows.filter(node__in=list(nodes.order_by("position").values_list("pk", flat=True)[: limit // 4 + 2]))
    return near if near.filter(position__gt=after)[limit : limit + 1].exists() else rows


def describe_assignments(rows: Sequence[Assignment], period: Period | None, now: int) -> list[answers.Assignment]:
    pools = _pool_versions([row for row in rows if row.follows_pool], period, now)
    described = []
    for row in rows:
        container = from_json(bytes(row.container), Container)
        if row.follows_pool:
            versions = pools[row.node_id, row.manager, row.pool]
            first = bisect_right(versions, row.start, key=lambda version: version[0].end)
            last = bisect_left(versions, row.end or LAST_MOMENT, key=lambda version: version[0].start)
            cpus = CpuSet.union(cpus for _, cpus in versions[first:last])
            container = replace(container, declared=cpus, enforced=cpus)
        end = end_of(row, now)
        described.append(
            answers.Assignment(
                **asdict(container),
                node=row.node.name,
                simulated=row.node.simulated,
                interval=row.id,
                start=to_datetime(row.start),
                end=None if end is None else to_datetime(end),
                ended_by_gap=row.ended_by_gap or end != row.end,
                follows_pool=row.follows_pool,
            )
        )
    return described


def end_of(row: Interval, now: int) -> int | None:
    gap_start = (row.node.heard_at or 0) + GAP_MS
    return gap_start if row.end is None and gap_start <= now else row.end


def _lasting(period: Period | None, now: int) -> Q:
    return lasting_in(period) if period else lasting_now(now)


def _pool_versions(
    members: Sequence[Assignment], period: Period | None, now: int
) -> dict[tuple[int, str | None, str | None], list[tuple[Period, CpuSet]]]:
    found: dict[tuple[int, str | None, str | None], list[tuple[Period, CpuSet]]] = defaultdict(list)
    if not members:
        return found
    span = Period(min(row.start for row in members), max(row.end or LAST_MOMENT for row in members))
    versions = PoolVersion.objects.filter(
        _lasting(period, now),
        lasting_in(span),
        node__in={row.node_id for row in members},
        name__in={row.pool for row in members},
    ).order_by("start")
    for node, manager, name, start, end, mask in versions.values_list(
        "node", "manager", "name", "start", "end", "cpu_mask"
    ):
        found[node, manager, name].append((Period(start, end or LAST_MOMENT), cpus_in_mask(mask)))
    return found
