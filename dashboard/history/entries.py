"""Writes what a timeline derived, and takes it back when late data calls for another derivation."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from django.db.models import F, Q, QuerySet
from django.db.models.lookups import LessThanOrEqual

from cpumodel.codec import to_json
from cpumodel.cpuset import NO_CPUS
from cpumodel.document import Finding, Pool
from cpumodel.events import Change
from cpumodel.records import AssignmentRecord, ProfileRecord, Record, finding_id, kind_in
from cpumodel.rules import node_silent
from cpumodel.settling import Episode
from cpumodel.subjects import namespaces_in
from cpumodel.timeline import Entries
from dashboard.history import sql
from dashboard.history.models import (
    IS_UNRESOLVED,
    IS_UNRESOLVED_SQL,
    Assignment,
    Event,
    FindingVersion,
    Node,
    PoolVersion,
    ProfileVersion,
)
from dashboard.history.packing import cpu_mask, pack, unpack

IntervalRow = Assignment | PoolVersion | ProfileVersion
_TABLES: dict[type[Record], tuple[type[IntervalRow], str]] = {
    AssignmentRecord: (
        Assignment,
        "container subject pod_uid workload namespace pod manager pool exclusive follows_pool owned_mask cpu_mask",
    ),
    Pool: (PoolVersion, "pool manager name role cpu_mask free"),
    ProfileRecord: (ProfileVersion, "managers free labels"),
}
INTERVAL_TABLES = tuple(table for table, _ in _TABLES.values())
_EVENT_COLUMNS = "id node_id at kind message subject namespace pod code cpus gained lost cpu_mask"
_EPISODE_COLUMNS = "node_id finding_id start end state since opened_at code severity namespaces finding"
_OPEN_IDS = " UNION ALL ".join(
    f'SELECT id FROM {table._meta.db_table} WHERE node_id = %s AND "end" IS NULL' for table in INTERVAL_TABLES
)
_UNRESOLVED = f"""SELECT finding, state, since, start, opened_at FROM history_findingversion
    WHERE node_id = %s AND "end" IS NULL AND {IS_UNRESOLVED_SQL} AND code <> %s"""
_IDS_PER_QUERY = 500
_SORTED_LENGTH = 400  # The longest real subject. It goes into cursors.


def write_entries(node: Node, entries: Entries) -> None:
    _write_intervals(node, entries)
    _write_episodes(node, entries.episodes)
    events = [(identity, node.pk, at, *_event_values(change)) for identity, (at, change) in entries.events.items()]
    sql.insert(Event, _EVENT_COLUMNS, events, on_conflict="DO NOTHING")


def undo_from(node: Node, at: int) -> None:
    """Leave the derived tables as they stood just before `at`.

    Silence stays as recorded: it is about when messages arrived, which a backlog does not change.
    """
    for table in INTERVAL_TABLES:
        table.objects.filter(node=node, start__gte=at).delete()
        table.objects.filter(node=node, end__gte=at).update(end=None, ended_by_gap=False)
    findings = FindingVersion.objects.filter(node=node).exclude(code=node_silent.CODE)
    findings.filter(start__gte=at).delete()
    findings.filter(IS_UNRESOLVED, end__gte=at).update(end=None)
    Event.objects.filter(node=node, at__gte=at).exclude(code=node_silent.CODE).delete()


def open_interval_ids(node: Node) -> list[str]:
    return [identity for (identity,) in sql.fetch(_OPEN_IDS, [node.pk] * len(INTERVAL_TABLES))]


def has_open_intervals(node: Node) -> bool:
    """While there is data, at least the node's profile is open."""
    return bool(sql.fetch_one('SELECT 1 FROM history_profileversion WHERE node_id = %s AND "end" IS NULL', [node.pk]))


def unresolved_episodes(node: Node) -> list[Episode]:
    """Less its silence, which no timeline follows."""
    rows = sql.fetch(_UNRESOLVED, [node.pk, node_silent.CODE])
    return [Episode(unpack(finding, Finding), *rest) for finding, *rest in rows]


def unresolved(at: int | None = None) -> QuerySet[FindingVersion]:
    versions = FindingVersion.objects.filter(IS_UNRESOLVED)
    if at is None:
        return versions.filter(end=None)
    # The sum keeps the store off the index of starts, where it would read all that came before.
    return versions.filter(Q(end=None) | Q(end__gt=at), LessThanOrEqual(F("start") + 0, at))


def versions_at(at: int | None) -> QuerySet[FindingVersion]:
    """Each finding as it stood at a moment, or as it stands."""
    return FindingVersion.objects.filter(lasting_at(at))


def lasting_at(at: int | None) -> Q:
    return Q(end=None) if at is None else Q(start__lte=at) & (Q(end=None) | Q(end__gt=at))


def episode_of(row: FindingVersion) -> Episode:
    return Episode(unpack(row.finding, Finding), row.state, row.since, row.start, row.opened_at)  # type: ignore[arg-type]


def _write_intervals(node: Node, entries: Entries) -> None:
    rows, endings = defaultdict(list), defaultdict(list)
    for identity, (start, record) in entries.begun.items():
        end, by_gap = entries.ended.get(identity, (None, False))
        if start != end:
            rows[type(record)].append((identity, node.pk, start, end, by_gap, *_record_values(record)))
    for identity, ending in entries.ended.items():
        if identity not in entries.begun:
            endings[kind_in(identity), ending].append(identity)
    for (kind, ending), ids in endings.items():
        _update(_TABLES[kind][0], '"end" = %s, ended_by_gap = %s WHERE id', ending, ids)
    for kind, its_rows in rows.items():
        table, columns = _TABLES[kind]
        sql.insert(table, f"id node_id start end ended_by_gap {columns}", its_rows)


def _record_values(record: Record) -> sql.Row:
    match record:
        case AssignmentRecord(container=container):
            return (
                to_json(container),
                container.subject[:_SORTED_LENGTH],
                container.pod_uid,
                container.workload,
                container.namespace,
                container.pod,
                container.manager,
                container.pool,
                container.exclusive,
                record.follows_pool,
                cpu_mask(container.owned or NO_CPUS),
                cpu_mask((container.declared or NO_CPUS) | (container.enforced or NO_CPUS)),
            )
        case Pool():
            free = record.capacity.free if record.capacity else None
            return to_json(record), record.manager, record.name, record.role, cpu_mask(record.cpus or NO_CPUS), free
        case ProfileRecord():
            labels = None if record.labels is None else _between_commas(map("=".join, record.labels.items()))
            return _between_commas(record.managers), record.free, labels


def _event_values(change: Change) -> sql.Row:
    sets = (None if cpus is None else str(cpus) for cpus in (change.cpus, change.gained, change.lost))
    about = (change.subject, change.namespace, change.pod, change.code)
    return change.kind, change.message, *about, *sets, cpu_mask(change.cpus)


def _write_episodes(node: Node, episodes: Sequence[Episode]) -> None:
    """Each ends the version before it, which is either in the store or among these."""
    rows, next_starts = [], dict[str, int]()
    for episode in reversed(episodes):
        identity, finding = finding_id(node.name, episode), episode.finding
        course = (episode.changed_at, next_starts.get(identity), episode.state, episode.since, episode.opened_at)
        namespaces = _between_commas(namespaces_in(finding.subjects))
        rows.append((node.pk, identity, *course, finding.code, finding.severity, namespaces, pack(finding)))
        next_starts[identity] = episode.changed_at
    endings = defaultdict(list)
    for identity, start in next_starts.items():
        endings[start].append(identity)
    for end, ids in endings.items():
        _update(FindingVersion, '"end" = %s WHERE "end" IS NULL AND finding_id', [end], ids)
    sql.insert(FindingVersion, _EPISODE_COLUMNS, rows[::-1])


def _update(table: type[IntervalRow | FindingVersion], clauses: str, values: Sequence[object], ids: list[str]) -> None:
    for first in range(0, len(ids), _IDS_PER_QUERY):
        some = ids[first : first + _IDS_PER_QUERY]
        sql.execute(f"UPDATE {table._meta.db_table} SET {clauses} IN {sql.marks(some)}", [*values, *some])


def _between_commas(items: Iterable[str]) -> str:
    return f",{','.join(items)},"
