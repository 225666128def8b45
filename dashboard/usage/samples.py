"""Stores usage samples and container counters as they come, a minute of one node to a row."""

import threading
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from django.db import transaction

from cpumodel import wire
from cpumodel.moments import MINUTE
from dashboard.history import sql
from dashboard.history.models import Minute, Node
from dashboard.history.packing import Blob, pack
from dashboard.usage.columns import from_column, to_column

ByTime = dict[int, bytes]  # A repeated message is known by its time.
_Pairs = list[tuple[int, bytes]]

# Ten times what an agent sends. More would make a row that is too large for whoever reads it.
SAMPLES_PER_MINUTE = 60
READINGS_PER_MINUTE = 10
_MINUTES_PER_QUERY = 500


def minute_of(at: int) -> int:
    return at - at % MINUTE


@dataclass(slots=True)
class Samples:
    """One minute of a node. Each reading of `counters` is a packed list of `ContainerCounters`."""

    usage: ByTime = field(default_factory=dict)
    counters: ByTime = field(default_factory=dict)

    @staticmethod
    def of_row(usage: Blob, counters: Blob) -> "Samples":
        return Samples(by_time_in(usage), by_time_in(counters))

    def columns(self) -> tuple[bytes, bytes]:
        return to_column(sorted(self.usage.items())), to_column(sorted(self.counters.items()))

    def add_usage(self, at: int, percent: bytes) -> bool:
        """False for a repeat, and when there is no room."""
        return _add(self.usage, at, percent, SAMPLES_PER_MINUTE)

    def add_counters(self, at: int, packed: bytes) -> bool:
        return _add(self.counters, at, packed, READINGS_PER_MINUTE)

    def merge(self, later: "Samples") -> bool:
        """Returns whether that added anything."""
        added = [self.add_usage(*sample) for sample in later.usage.items()]
        added += [self.add_counters(*reading) for reading in later.counters.items()]
        return any(added)


def by_time_in(column: Blob) -> ByTime:
    return dict(from_column(column, _Pairs))


def _add(known: ByTime, at: int, value: bytes, room: int) -> bool:
    if at in known or len(known) >= room:
        return False
    known[at] = value
    return True


def store_minutes(minutes: Mapping[tuple[int, int], Samples]) -> None:
    """By node id and start, with those nodes locked. A row is replaced and never updated, so its id dates it."""
    keys = sorted(minutes)
    for first in range(0, len(keys), _MINUTES_PER_QUERY):
        _store({key: minutes[key] for key in keys[first : first + _MINUTES_PER_QUERY]})


def _store(minutes: dict[tuple[int, int], Samples]) -> None:
    wanted = f"(VALUES {', '.join(['(%s, %s)'] * len(minutes))}) AS wanted"
    stored = sql.fetch(
        f"SELECT id, node_id, start, usage, counters FROM {wanted} "
        "JOIN history_minute ON node_id = wanted.column1 AND start = wanted.column2",
        [value for key in minutes for value in key],
    )
    outgrown = []
    for row_id, node_id, start, usage, counters in stored:
        merged = Samples.of_row(usage, counters)
        if merged.merge(minutes.pop((node_id, start))):
            minutes[node_id, start] = merged
            outgrown.append(row_id)
    if outgrown:
        sql.execute(f"DELETE FROM history_minute WHERE id IN {sql.marks(outgrown)}", outgrown)
    rows = [(*key, *samples.columns()) for key, samples in minutes.items()]
    sql.insert(Minute, "node_id start usage counters", rows)


@transaction.atomic(savepoint=False)
def store_minute(node: Node, start: int, messages: Iterable[wire.Usage | wire.Counters]) -> None:
    """For a node that no agent is streaming."""
    samples = Samples()
    for message in messages:
        if isinstance(message, wire.Usage):
            samples.add_usage(message.at, message.percent)
        else:
            samples.add_counters(message.at, pack(message.containers))
    store_minutes({(node.pk, start): samples})


class UncommittedUsage:
    """The samples that wait for their minute to end. Without them, every series would end in a false gap."""

    def __init__(self) -> None:
        self._minutes: dict[str, dict[int, ByTime]] = {}
        self._lock = threading.Lock()

    def show(self, node: str, minute: int, samples: ByTime) -> None:
        """What is added to `samples` later is shown too."""
        with self._lock:
            self._minutes.setdefault(node, {})[minute] = samples

    def forget(self, node: str, minute: int) -> None:
        with self._lock:
            if node in self._minutes:
                self._minutes[node].pop(minute, None)
                if not self._minutes[node]:
                    del self._minutes[node]

    def clear(self) -> None:
        with self._lock:
            self._minutes.clear()

    def of(self, node: str) -> ByTime:
        found: ByTime = {}
        with self._lock:
            for samples in self._minutes.get(node, {}).values():
                found.update(samples)  # One step for the interpreter, so the writer cannot add to it meanwhile.
        return found


uncommitted_usage = UncommittedUsage()
relayed_usage: dict[str, ByTime] = {}  # The same, of the nodes on other replicas. Values are replaced whole.
