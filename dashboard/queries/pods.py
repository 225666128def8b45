"""Finds a pod's node, and gives the verdict on it."""

from collections.abc import Iterator
from functools import partial

from django.db.models import Q
from msgspec.structs import asdict

from cpumodel import answers
from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.moments import LAST_MOMENT
from cpumodel.tenants.tenant import Tenant
from cpumodel.tenants.verdicts import verdict_for
from cpumodel.timeline import GAP_MS
from cpumodel.verdict.judge import judge_pod
from cpumodel.verdict.shapes import PodDetail, PodVerdict
from dashboard.acceptances.ledger import in_force
from dashboard.history.documents import current_document, reporting_nodes
from dashboard.history.models import Assignment, Event, Node
from dashboard.history.objects import objects_at
from dashboard.queries.assignments import end_of
from dashboard.queries.common import has_cpu, matching, with_node
from dashboard.queries.events import describe_event
from dashboard.queries.nodes import GapError, document_at
from dashboard.queries.served import served_node
from dashboard.queries.tenants import own_events

_MOST_NODES = 5
_MOST_CHANGES = 10
_CPUS_SEARCHED = 128


class NoPodError(LookupError):
    """`node` and `seen_at` say where and when it last had a container or a grant, if it ever had."""

    def __init__(self, node: str | None = None, seen_at: int | None = None) -> None:
        self.node, self.seen_at = node, seen_at


def pod_verdict(
    namespace: str, name: str, now: int, at: int | None = None, node: str | None = None, tenant: Tenant | None = None
) -> PodDetail:
    """A name can be on several nodes, as when a StatefulSet's pod has left a silent one. Where it runs comes first."""
    if not f"{namespace}{name}".isprintable():
        raise NoPodError
    until = LAST_MOMENT if at is None else at
    rows = matching(Assignment.objects.filter(namespace=namespace, pod=name, start__lte=until), node__name=node)
    latest = with_node(rows).order_by("-start").first()
    lasting = rows.filter(Q(end=None) | Q(end__gt=until)).order_by("-start").values_list("node", flat=True)
    candidates = list(dict.fromkeys([*lasting[:1000], *([latest.node_id] if latest else ())]))[:_MOST_NODES]
    if not candidates:  # A pod that never ran has no interval. It may be waiting on the node, or have been rejected.
        rejections = Event.objects.filter(kind="pod-rejected", namespace=namespace, pod=name, at__lte=until)
        named = Node.objects.filter(name=node).values_list("pk", flat=True)
        candidates = list(named if node else rejections.values_list("node", flat=True)[:1])
    verdicts = list(_verdicts(candidates, namespace, name, now, at, tenant))
    if verdicts:
        return max(verdicts, key=lambda one: (not one.in_gap, any(c.running for c in one.containers)))
    last = with_node(rows.exclude(end=None)).order_by("-end").first() or latest
    if last is None:
        raise NoPodError
    raise NoPodError(last.node.name, min(until, (end_of(last, now) or now) - 1))


def _verdicts(
    node_ids: list[int], namespace: str, name: str, now: int, at: int | None, tenant: Tenant | None
) -> Iterator[PodDetail]:
    judge = judge_pod if tenant is None else partial(verdict_for, tenant)
    nodes = reporting_nodes().in_bulk(node_ids)
    for node in (nodes[identity] for identity in node_ids if identity in nodes):
        try:
            document = current_document(node) if at is None else document_at(node, at)
        except GapError:
            if len(node_ids) == 1:
                raise
            continue
        served = served_node(document, in_force(now if at is None else at, node.name))
        if verdict := judge(served, objects_at(node, at), namespace, name):
            in_gap = at is None and now >= (node.heard_at or 0) + GAP_MS
            yield PodDetail(**asdict(verdict), in_gap=in_gap, changes=_changes(node, verdict, at, tenant))


def _changes(node: Node, verdict: PodVerdict, at: int | None, tenant: Tenant | None) -> list[answers.Event]:
    owned = list(CpuSet.union(container.owned or NO_CPUS for container in verdict.containers))[:_CPUS_SEARCHED]
    concerns_it = Q(Q(namespace=verdict.namespace, pod=verdict.name), *map(has_cpu, owned), _connector=Q.OR)
    rows = matching(Event.objects.filter(concerns_it, own_events(tenant), node=node), at__lte=at)
    return [describe_event(row) for row in with_node(rows).order_by("-at", "-id")[:_MOST_CHANGES]]
