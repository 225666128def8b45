"""Writes what a timeline derived, and takes it back when late data calls for another derivation."""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models import Q, QuerySet

from cpumodel.codec import from_json, to_json
from cpumodel.cpuset import NO_CPUS
from cpumodel.document import Finding, Pool
from cpumodel.records import AssignmentRecord, ProfileRecord, Record, finding_id
from cpumodel.rules import node_silent
from cpumodel.settling import Episode
from cpumodel.subjects import namespaces_in
from cpumodel.timeline import Entries
from dashboard.history.models import Assignment, Event, FindingVersion, Node, PoolVersion, ProfileVersion
from dashboard.history.packing import cpu_mask

IntervalRow = Assignment | PoolVersion | ProfileVersion
INTERVAL_TABLES: tuple[type[IntervalRow], ...] = (Assignment, PoolVersion, ProfileVersion)
_IDS_PER_QUERY = 500
_SORTED_LENGTH = 400  # The longest real subject. It goes into cursors.


def write_entries(node: Node, entries: Entries) -> None:
    _write_intervals(node, entries)
    for episode in entries.episodes:
        _write_episode(node, episode)
    events = (
        Event(
            id=identity,
            node=node,
            at=at,
            kind=change.kind,
            message=change.message,
            subject=change.subject,
            namespace=change.namespace,
            pod=change.pod,
            code=change.code,
            cpus=str(change.cpus),
            gained=None if change.gained is None else str(change.gained),
            lost=None if change.lost is None else str(change.lost),
            cpu_mask=cpu_mask(change.cpus),
        )
        for identity, (at, change) in entries.events.items()
    )
    Event.objects.bulk_create(events, ignore_conflicts=True)


def undo_from(node: Node, at: int) -> None:
    """Leave the derived tables as they stood just before `at`.

    Silence stays as recorded: it is about when messages arrived, which a backlog does not change.
    """
    for table in INTERVAL_TABLES:
        table.objects.filter(node=node, start__gte=at).delete()
        table.objects.filter(node=node, end__gte=at).update(end=None, ended_by_gap=False)
    findings = FindingVersion.objects.filter(node=node).exclude(code=node_silent.CODE)
    findings.filter(start__gte=at).delete()
    findings.filter(end__gte=at).update(end=None)
    Event.objects.filter(node=node, at__gte=at).exclude(code=node_silent.CODE).delete()


def open_interval_ids(node: Node) -> list[str]:
    return [
        i for table in INTERVAL_TABLES for i in table.objects.filter(node=node, end=None).values_list("id", flat=True)
    ]


def unresolved(at: int | None = None) -> QuerySet[FindingVersion]:
    return versions_at(at).filter(~Q(state="resolved"))


def versions_at(at: int | None) -> QuerySet[FindingVersion]:
    """Each finding as it stood at a moment, or as it stands."""
    return FindingVersion.objects.filter(lasting_at(at))


def lasting_at(at: int | None) -> Q:
    return Q(end=None) if at is None else Q(start__lte=at) & (Q(end=None) | Q(end__gt=at))


def episode_of(row: FindingVersion) -> Episode:
    return Episode(from_json(bytes(row.finding), Finding), row.state, row.since, row.start, row.opened_at)  # type: ignore[arg-type]


def _write_intervals(node: Node, entries: Entries) -> None:
    rows = [_row(record) for _, record in entries.begun.values()]
    for row, (identity, (start, _)) in zip(rows, entries.begun.items(), strict=True):
        row.id, row.node, row.start = identity, node, start
        row.end, row.ended_by_gap = entries.ended.get(identity, (None, False))
    endings = defaultdict(list)
    for identity, ending in entries.ended.items():
        if identity not in entries.begun:
            endings[ending].append(identity)
    for table in INTERVAL_TABLES:
        table.objects.bulk_create(row for row in rows if type(row) is table and row.start != row.end)  # type: ignore[misc]
        for (end, by_gap), ids in endings.items():
            for first in range(0, len(ids), _IDS_PER_QUERY):
                table.objects.filter(id__in=ids[first : first + _IDS_PER_QUERY]).update(end=end, ended_by_gap=by_gap)


def _row(record: Record) -> IntervalRow:
    match record:
        case AssignmentRecord(container=container):
            return Assignment(
                container=to_json(container),
                subject=container.subject[:_SORTED_LENGTH],
                pod_uid=container.pod_uid,
                workload=container.workload,
                namespace=container.namespace,
                pod=container.pod,
                manager=container.manager,
                pool=container.pool,
                exclusive=container.exclusive,
                follows_pool=record.follows_pool,
                owned_mask=cpu_mask(container.owned or NO_CPUS),
                cpu_mask=cpu_mask((container.declared or NO_CPUS) | (container.enforced or NO_CPUS)),
            )
        case Pool():
            return PoolVersion(
                pool=to_json(record),
                manager=record.manager,
                name=record.name,
                role=record.role,
                cpu_mask=cpu_mask(record.cpus or NO_CPUS),
            )
        case ProfileRecord():
            labels = None if record.labels is None else _between_commas(map("=".join, record.labels.items()))
            return ProfileVersion(managers=_between_commas(record.managers), free=record.free, labels=labels)


def _between_commas(items: Iterable[str]) -> str:
    return f",{','.join(items)},"


def _write_episode(node: Node, episode: Episode) -> None:
    identity = finding_id(node.name, episode)
    FindingVersion.objects.filter(finding_id=identity, end=None).update(end=episode.changed_at)
    FindingVersion.objects.create(
        node=node,
        finding_id=identity,
        start=episode.changed_at,
        state=episode.state,
        since=episode.since,
        opened_at=episode.opened_at,
        code=episode.finding.code,
        severity=episode.finding.severity,
        namespaces=_between_commas(namespaces_in(episode.finding.subjects)),
        finding=to_json(episode.finding),
    )
