"""Gives a simulated node the day that it would have lived through."""

import numpy as np
from django.db import transaction
from msgspec.structs import astuple, replace

from cpumodel.moments import DAY, HOUR, MINUTE, SECOND
from cpumodel.objects import ClusterObjects
from cpumodel.report import ContainerCounters, CpuCounters, NodeReport
from cpumodel.simulation.node import SimulatedNode
from cpumodel.wire import report_digest
from dashboard.history.models import Chunk, Node, Presence
from dashboard.history.objects import store_objects
from dashboard.history.packing import pack
from dashboard.history.recorder import NodeRecorder
from dashboard.history.reports import add_report
from dashboard.usage.readings import Readings
from dashboard.usage.samples import Samples, store_minutes
from dashboard.usage.slots import Slots
from dashboard.usage.tiers import FIVE_MINUTES, RAW

_SLOT_MS = FIVE_MINUTES.step_ms
_SECONDS_BETWEEN_CHANGES = 3 * 3600
_LAG_MS = 7 * SECOND
_FAULT_AGE_MS = 3 * HOUR
_OUTAGE_AGE_MS = range(4 * HOUR, 5 * HOUR)  # For the node whose fault is to fall silent.


def seed_history(simulated: SimulatedNode, now: int) -> None:
    """The node is left in the state in which its history ends. One that the store knows is left alone."""
    if Node.objects.filter(name=simulated.name).exists():
        return
    past = _Past(simulated, now)
    with transaction.atomic():
        node, is_new = Node.objects.get_or_create(name=simulated.name, defaults={"simulated": True})
        if is_new:
            for at, objects in past.objects.items():
                store_objects(node.name, objects, at)
            for at, report in past.reports.items():
                add_report(node, at, report, report_digest(report))
            Presence.objects.bulk_create(
                Presence(node=node, first=first, last=last) for first, last in past.runs.items()
            )
            node.heard_at = now
            NodeRecorder(node).join_objects(
                now
            )  # The first objects are as old as the first report, so this derives all.
            past.store_usage(node)


class _Past:
    """Played in steps of five minutes. Only the last hour or two gets raw samples, which keeps the start quick."""

    def __init__(self, node: SimulatedNode, now: int) -> None:
        self.reports: dict[int, NodeReport] = {}
        self.runs: dict[int, int] = {}  # The last moment of each, by its first.
        self.objects: dict[int, ClusterObjects] = {}
        self._loads: dict[int, bytes] = {}
        self._readings: dict[int, list[ContainerCounters]] = {}
        self._now = now
        self._noise = np.random.default_rng(list(node.name.encode()))
        usual_pace, node.seconds_between_changes = node.seconds_between_changes, _SECONDS_BETWEEN_CHANGES
        last_report: NodeReport | None = None
        for slot in range(now - DAY - now % _SLOT_MS, now, _SLOT_MS):
            if node.fault == "silent" and now - slot in _OUTAGE_AGE_MS:
                continue
            node.is_drift_held_back = now - slot > _FAULT_AGE_MS
            node.advance(_SLOT_MS / SECOND)
            first = next((first for first, last in self.runs.items() if last == slot), slot)
            self.runs[first] = min(slot + _SLOT_MS, now)
            changed_at = slot + (int(self._noise.integers(_SLOT_MS - _LAG_MS)) if last_report else 0)
            for at in (changed_at, changed_at + _LAG_MS):
                if node.report() is not last_report and changed_at + _LAG_MS < now:
                    last_report = node.report()
                    self.reports[at] = last_report
                    if at == changed_at:  # The shared pool's catching up changes no object.
                        self.objects[at] = node.objects()
                node.reconcile()
            self._loads[slot] = node.usage()
            self._readings[slot] = node.counters()
        node.seconds_between_changes = usual_pace

    def store_usage(self, node: Node) -> None:
        raw_from = FIVE_MINUTES.chunk_start(self._now - HOUR - _SLOT_MS)
        hours = sorted({FIVE_MINUTES.chunk_start(slot) for slot in self._loads if slot < raw_from})
        Chunk.objects.bulk_create(self._hour(node, start) for start in hours)
        store_minutes({(node.pk, start): self._minute(start) for start in range(raw_from, self._now, MINUTE)})

    def _hour(self, node: Node, start: int) -> Chunk:
        span = range(start, start + HOUR)
        means = Slots.of_samples((slot, load) for slot, load in self._loads.items() if slot in span)
        peaks = np.minimum(100, means.peak * 1.3).astype(np.uint8)
        samples = _SLOT_MS // RAW.step_ms
        usage = Slots(means.times, means.total * samples, peaks, means.count * samples).packed(start)
        return Chunk(
            node=node, step_seconds=FIVE_MINUTES.step_seconds, start=start, usage=usage, counters=self._counters(span)
        )

    def _minute(self, start: int) -> Samples:
        load = np.frombuffer(self._loads[start - start % _SLOT_MS], np.uint8)
        offsets = range(RAW.step_ms // 2, min(MINUTE, self._now - start), RAW.step_ms)
        noisy = np.where(
            load == 100, 100, np.minimum(100, load * self._noise.uniform(0.8, 1.2, (len(offsets), len(load))))
        )
        usage = {start + offset: row.tobytes() for offset, row in zip(offsets, noisy.astype(np.uint8), strict=True)}
        readings = [_fifth_of(reading) for reading in self._readings[start - start % _SLOT_MS]]
        return Samples(usage, {start: pack(readings)})

    def _counters(self, span: range) -> bytes:
        by_time = {slot: pack(readings) for slot, readings in self._readings.items() if slot in span}
        return Readings.of_packed(by_time).packed(span.start)


def _fifth_of(reading: ContainerCounters) -> ContainerCounters:
    recent = reading.recent and CpuCounters(*(count and count // 5 for count in astuple(reading.recent)))
    return replace(reading, recent=recent, interval_ms=reading.interval_ms // 5)
