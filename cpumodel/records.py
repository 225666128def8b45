"""What history keeps as intervals. When any field of a record changes, one interval ends and another begins."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from cpumodel.codec import to_msgpack
from cpumodel.cpuset import CpuSet
from cpumodel.document import Container, NodeDocument, Pool
from cpumodel.rules import cpuset_drift
from cpumodel.settling import Episode


class AssignmentRecord(Struct, frozen=True, tag=True):
    """A container that `follows_pool` has no sets of its own, so a change of the pool does not touch it."""

    container: Container
    follows_pool: bool


class ProfileRecord(Struct, frozen=True, tag=True):
    """What nodes are filtered by."""

    managers: list[str]
    free: int | None
    labels: dict[str, str] | None


Record = AssignmentRecord | Pool | ProfileRecord
RECORD_KINDS: tuple[type[Record], ...] = (AssignmentRecord, Pool, ProfileRecord)


def records_of(document: NodeDocument, episodes: Sequence[Episode]) -> Iterator[Record]:
    drifting = {
        subject
        for episode in episodes
        if episode.state == "open" and episode.finding.code == cpuset_drift.CODE
        for subject in episode.finding.subjects
    }
    pools: dict[tuple[str | None, str | None], CpuSet | None] = {(p.manager, p.name): p.cpus for p in document.pools}
    for container in document.containers:
        pool = pools.get((container.manager, container.pool))
        is_known = pool is not None and container.enforced is not None
        is_member = container.exclusive is False and is_known and container.declared == pool
        if is_member and container.subject not in drifting:
            member = replace(container, declared=None, enforced=None, affinity=None, after_reload=None)
            yield AssignmentRecord(member, follows_pool=True)
        else:
            yield AssignmentRecord(container, follows_pool=False)
    yield from document.pools
    free = document.capacity.free if document.capacity else None
    yield ProfileRecord([manager.name for manager in document.managers], free, document.labels)


def fingerprint(node: str, value: object) -> str:
    return hashlib.blake2b(to_msgpack((node, value)), digest_size=8).hexdigest()


def record_fingerprint(node: str, record: Record) -> str:
    """The first digit says which kind it is, so that an interval's id is enough to find its table."""
    return f"{RECORD_KINDS.index(type(record))}{fingerprint(node, record)[1:]}"


class Fingerprints:
    """Remembers those of one node's last assignments, nearly all of which come again at its next step."""

    def __init__(self, node: str) -> None:
        self._node = node
        self._last: dict[str, tuple[str, Record]] = {}

    def of(self, records: Iterable[Record]) -> dict[str, Record]:
        last, self._last, found = self._last, {}, {}
        for record in records:
            subject = record.container.subject if isinstance(record, AssignmentRecord) else ""
            known = last.get(subject)
            if known is None or known[1] != record:
                known = record_fingerprint(self._node, record), record
            self._last[subject], found[known[0]] = known, record
        return found


def kind_in(interval_id: str) -> type[Record]:
    return RECORD_KINDS[int(fingerprint_in(interval_id)[0])]


def history_id(at: int, fingerprint: str) -> str:
    """Ids sort by time, and come out the same when history is derived again after late data."""
    return f"{at:012x}{fingerprint}"


def fingerprint_in(history_id: str) -> str:
    return history_id[12:]


def finding_id(node: str, episode: Episode) -> str:
    return history_id(episode.since, fingerprint(node, (episode.finding.code, episode.finding.key)))
