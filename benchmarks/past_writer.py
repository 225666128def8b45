"""Plays the workload's first nodes through days of their past, into the dashboard's own writing code.

The arguments are the moment at which history ends, and that at which it starts for each node. Where raw samples would
have expired, only one in five minutes is stored: the roll-ups have the same rows from that.
"""

import sys
from collections.abc import Iterator

from benchmarks.workload import node as workload
from benchmarks.workload.load import SAMPLE_SECONDS, samples
from coreatlas.store import open_store
from cpumodel import __version__, wire
from cpumodel.moments import HOUR, MINUTE, SECOND
from cpumodel.object_files import ObjectSet
from cpumodel.objects import KINDS, ClusterObjects
from cpumodel.report import NodeReport
from cpumodel.simulation.scene import RawObject
from cpumodel.timeline import GAP_MS

open_store(None)  # Models can be imported only after this.

from django.db import transaction  # noqa: E402

from dashboard.history.models import Node  # noqa: E402
from dashboard.history.objects import store_objects  # noqa: E402
from dashboard.history.recorder import NodeRecorder, Sighting  # noqa: E402
from dashboard.history.retention import expire_some  # noqa: E402
from dashboard.usage.roll_up import roll_up_one  # noqa: E402
from dashboard.usage.samples import minute_of, store_minute  # noqa: E402
from dashboard.usage.tiers import FIVE_MINUTES, RAW, kept_ms  # noqa: E402

_CHANGE_MS = workload.SECONDS_BETWEEN_CHANGES * SECOND


class _Player:
    def __init__(self, number: int, start: int, end: int) -> None:
        self._node, self._load, self._start, self._end = workload.Node(number), samples(number), start, end
        self._raw_objects: list[RawObject] = []
        self._trimmed = ObjectSet({kind.field: {} for kind in KINDS})
        store_objects(self._node.name, self._objects(), start)
        self._recorder = NodeRecorder(Node.objects.get(name=self._node.name))

    def play(self) -> None:
        with transaction.atomic():
            self._recorder.meet_agent("0", __version__, 0)
            self._recorder.record([Sighting(self._start + 1, self._node.report())], self._start + 1)
        changes = range(self._start + _CHANGE_MS, self._end - MINUTE, _CHANGE_MS)
        per_hour = HOUR // _CHANGE_MS
        played_to = self._start + 1
        for first in range(0, len(changes), per_hour):
            some = changes[first : first + per_hour]
            until = self._end if changes[-1] in some else some[-1] + MINUTE
            with transaction.atomic():
                self._play_span(played_to, until, some)
            while roll_up_one(until):
                pass
            played_to = until

    def _play_span(self, start: int, end: int, changes: range) -> None:
        sightings = [Sighting(at) for at in (*range(start + 1, end, GAP_MS), end)]
        for at in changes:
            for its_at, told in self._change(at):
                if isinstance(told, NodeReport):
                    sightings.append(Sighting(its_at, told))
                else:
                    store_objects(self._node.name, told, its_at)
        self._recorder.record(sightings, end)
        is_raw_kept = end > FIVE_MINUTES.chunk_start(self._end - kept_ms(RAW))
        for minute in range(minute_of(start), minute_of(end), MINUTE):
            if is_raw_kept or minute % FIVE_MINUTES.step_ms == 0:
                times = range(minute, minute + MINUTE, SAMPLE_SECONDS * SECOND if is_raw_kept else MINUTE)
                usage = [wire.Usage(0, at, next(self._load)) for at in times]
                store_minute(self._recorder.node, minute, [*usage, wire.Counters(0, minute, self._node.counters())])

    def _change(self, at: int) -> Iterator[tuple[int, NodeReport | ClusterObjects]]:
        for step in self._node.change():
            yield at, self._node.report() if step.told_by == "agent" else self._objects()
            at += round(step.pause_seconds * SECOND) + 1

    def _objects(self) -> ClusterObjects:
        """As the watcher does, it trims only what is new."""
        known, self._raw_objects = self._raw_objects, self._node.raw_objects()
        seen = set(map(id, known))
        self._trimmed.add(raw for raw in self._raw_objects if id(raw) not in seen)
        names = {raw["metadata"]["name"] for raw in self._raw_objects}
        self._trimmed.trimmed["pods"] = {
            key: pod for key, pod in self._trimmed.trimmed["pods"].items() if pod.name in names
        }
        return self._trimmed.of_node(self._node.name)


def main(end: int, *starts: int) -> None:
    for number, start in enumerate(starts):
        _Player(number, start, end).play()
    while expire_some(end):
        pass


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
