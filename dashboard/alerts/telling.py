"""Turns readings into what an alert tells, with who holds the CPUs."""

from collections import Counter
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from django.db.models import F, Q

from cpumodel.alert_shapes import Account, Holder
from cpumodel.cpuset import CpuSet
from dashboard.alerts.conditions.reading import Reading
from dashboard.history.models import Assignment
from dashboard.history.packing import cpus_in_mask
from dashboard.queries.common import batches

_MOST_HOLDERS = 10


class _Grant(NamedTuple):
    subject: str
    workload: str
    pool: tuple[str | None, str | None]
    cpus: CpuSet


def accounts_of(readings: Sequence[Reading]) -> dict[str, Account]:
    """By the readings' keys. Each `url` is a path within the dashboard."""
    grants = _last_known_grants(list({node for reading in readings for node in reading.nodes}))
    accounts = {}
    for reading in readings:
        holders = _holders(reading, [grant for node in reading.nodes for grant in grants.get(node, ())])
        holders.sort(key=lambda holder: (holder.name not in reading.subjects, -holder.count, holder.name))
        accounts[reading.key] = Account(
            title=reading.title,
            message=reading.message,
            remedy=reading.remedy,
            url=reading.path,
            finding=reading.finding,
            holders=holders[:_MOST_HOLDERS],
            other_holders=len(holders[_MOST_HOLDERS:]),
        )
    return accounts


def _holders(reading: Reading, grants: list[_Grant]) -> list[Holder]:
    if reading.node is None:
        counts: Counter[str] = Counter()
        for grant in grants:
            counts[grant.workload] += len(grant.cpus)
        return [Holder(name, count) for name, count in counts.items()]
    pool = (reading.details.get("manager"), reading.details.get("pool"))
    involved = [g for g in grants if g.cpus & reading.cpus or g.subject in reading.subjects or g.pool == pool]
    return [Holder(grant.subject, len(grant.cpus), grant.cpus) for grant in involved or grants]


def _last_known_grants(nodes: list[int]) -> dict[int, list[_Grant]]:
    grants: dict[int, list[_Grant]] = {}
    # Apart, each is a short range of an index. Joined by OR, they would read all of a node's history.
    lasting = (Q(end=None), Q(ended_by_gap=True, end__gt=F("node__heard_at")))
    columns = ("node", "subject", "namespace", "workload", "manager", "pool", "owned_mask")
    for some, is_last in product(batches(nodes), lasting):
        rows = Assignment.objects.filter(is_last, node__in=some, exclusive=True)
        for node, subject, namespace, workload, manager, pool, mask in rows.values_list(*columns):
            if cpus := cpus_in_mask(mask):
                owner = f"{namespace}/{workload}" if workload else subject.rpartition("/")[0] or subject
                grants.setdefault(node, []).append(_Grant(subject, owner, (manager, pool), cpus))
    return grants
