import re
from collections.abc import Sequence

from django.db.models import QuerySet

from cpumodel import answers
from cpumodel.cpuset import CpuSet
from cpumodel.moments import to_datetime
from cpumodel.records import history_id
from dashboard.history.models import Event
from dashboard.queries.common import Period, has_cpu, matching, with_node

_ID = re.compile(r"[0-9a-f]{28}")


def find_events(
    period: Period | None = None,
    node: str | None = None,
    cpu: int | None = None,
    namespace: str | None = None,
    pod: str | None = None,
    kind: Sequence[str] | None = None,
) -> QuerySet[Event]:
    rows = Event.objects.all()
    if period:  # An id begins with its time. With both bounds, the store can go by node or in the order of ids.
        first, end = (history_id(max(0, at), "") for at in period)
        rows = rows.filter(at__gte=period.start, at__lt=period.end, id__gte=first, id__lt=end)
    rows = matching(rows, node__name=node, namespace=namespace, pod=pod, kind__in=kind)
    return with_node(rows if cpu is None else rows.filter(has_cpu(cpu)))


def nearest_events(rows: QuerySet[Event], after: str, limit: int, is_newest_first: bool) -> QuerySet[Event]:
    """Bounded by the times of a page. A node's events are indexed by time, and sorting them by id would read all."""
    ahead, behind, order = ("lt", "gt", "-at") if is_newest_first else ("gt", "lt", "at")
    if _ID.fullmatch(after):
        rows = rows.filter(**{f"id__{ahead}": after, f"at__{ahead}e": int(after[:12], 16)})
    elif after:
        return rows
    edge = rows.order_by(order).values_list("at", flat=True)[limit : limit + 1]
    return rows.filter(**{f"at__{behind}e": edge[0]}) if edge else rows


def describe_event(row: Event) -> answers.Event:
    return answers.Event(
        id=row.id,
        at=to_datetime(row.at),
        node=row.node.name,
        simulated=row.node.simulated,
        kind=row.kind,
        message=row.message,
        subject=row.subject,
        namespace=row.namespace,
        pod=row.pod,
        cpus=CpuSet.parse(row.cpus),
        code=row.code,
        gained=None if row.gained is None else CpuSet.parse(row.gained),
        lost=None if row.lost is None else CpuSet.parse(row.lost),
    )
