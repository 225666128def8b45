"""Writes one node's history. The result depends on which messages arrived, never on their order or repeats."""

from collections.abc import Sequence
from typing import NamedTuple

from django.conf import settings
from msgspec.structs import replace

from cpumodel.codec import to_json
from cpumodel.report import NodeReport
from cpumodel.rules import node_silent
from cpumodel.summary import summarise
from cpumodel.timeline import GAP_MS, Timeline
from cpumodel.wire import report_digest
from dashboard.history.documents import tracked_findings
from dashboard.history.entries import episode_of, open_interval_ids, undo_from, unresolved, write_entries
from dashboard.history.models import Node, Presence, Report
from dashboard.history.packing import pack, unpack
from dashboard.history.silence import note_silence


class Sighting(NamedTuple):
    """A message's time, and its report if it is a state."""

    at: int
    report: NodeReport | None = None
    digest: bytes = b""


class NodeRecorder:
    """Call it inside a transaction, and discard it if that fails: it mirrors the store in memory."""

    def __init__(self, node: Node) -> None:
        self.node = node
        self._run = Presence.objects.filter(node=node).order_by("first").last()
        newest = Report.objects.filter(node=node).order_by("at").last()
        self.state_at, self.digest = (newest.at, bytes(newest.digest)) if newest else (-1, b"")
        self._timeline = self._timeline_after(newest)

    @property
    def next_due(self) -> int | None:
        return self._timeline.next_due

    def record(self, sightings: Sequence[Sighting], now: int) -> bool:
        """Returns whether the node's document changed."""
        is_changed = False
        late: list[int] = []
        for at, report, digest in sorted(sightings, key=lambda sighting: (sighting.at, sighting.report is None)):
            new_report = report if report and self._store(at, report, digest or report_digest(report)) else None
            is_changed |= new_report is not None
            if not late and self._is_next(at):
                self._append(at, new_report)
            elif self._add_presence(at) or new_report:
                late.append(at)
        if self._run is None:
            return False
        if late:
            self._derive_again(late[0])
        else:
            Presence.objects.filter(pk=self._run.pk).update(last=self._run.last)
        self.node.heard_at = self._run.last
        return self._finish(is_changed or bool(late), now, listening_since=now)

    def note_absence(self, now: int, listening_since: int) -> bool:
        """Begin the gap of a node that has stopped reporting. Returns whether its document changed."""
        if self._run and now > self._run.last + GAP_MS:
            self._timeline.interrupt(self._run.last + GAP_MS)
        return self._finish(False, now, listening_since)

    def _store(self, at: int, report: NodeReport, digest: bytes) -> bool:
        if at <= self.state_at and Report.objects.filter(node=self.node, at=at).exists():
            return False
        Report.objects.create(node=self.node, at=at, digest=digest, body=pack(report))
        if at > self.state_at:
            self.state_at, self.digest = at, digest
        return True

    def _is_next(self, at: int) -> bool:
        """Whether nothing that is already derived lies at or after this moment."""
        if self._run is None:
            return True
        return at > self._run.last + (GAP_MS if self._timeline.is_interrupted else 0)

    def _append(self, at: int, report: NodeReport | None) -> None:
        if self._run and at <= self._run.last + GAP_MS:
            self._run.last = at
        else:
            if self._run:
                self._run.save(update_fields=["last"])
                self._timeline.interrupt(self._run.last + GAP_MS)
            self._run = Presence.objects.create(node=self.node, first=at, last=at)
        self._timeline.heard(at, report)

    def _add_presence(self, at: int) -> bool:
        """Returns whether the moment is news."""
        assert self._run
        if self._run.first <= at <= self._run.last:
            return False
        self._run.save(update_fields=["last"])
        runs = Presence.objects.filter(node=self.node)
        near = list(runs.filter(first__lte=at + GAP_MS, last__gte=at - GAP_MS))
        if any(run.first <= at <= run.last for run in near):
            return False
        moments = [at, *(run.first for run in near), *(run.last for run in near)]
        runs.filter(pk__in=[run.pk for run in near]).delete()
        Presence.objects.create(node=self.node, first=min(moments), last=max(moments))
        self._run = runs.latest("first")
        return True

    def _derive_again(self, since: int) -> None:
        write_entries(self.node, self._timeline.take_entries())
        undo_from(self.node, since)
        reports = Report.objects.filter(node=self.node).order_by("at")
        self._timeline = self._timeline_after(reports.filter(at__lt=since).last())
        previous: Presence | None = None
        for run in Presence.objects.filter(node=self.node, last__gte=since).order_by("first"):
            if previous is None and run.first >= since:
                previous = Presence.objects.filter(node=self.node, last__lt=since).order_by("first").last()
            if previous:
                self._timeline.interrupt(previous.last + GAP_MS)
            begin = max(run.first, since)
            rows = list(reports.filter(at__gte=begin, at__lte=run.last))
            if not rows or rows[0].at > begin:
                self._timeline.heard(begin)
            for row in rows:
                self._timeline.heard(row.at, unpack(row.body, NodeReport))
            self._timeline.heard(run.last)
            previous = run

    def _timeline_after(self, report: Report | None) -> Timeline:
        findings = unresolved().filter(node=self.node).exclude(code=node_silent.CODE)
        return Timeline(
            self.node.name,
            settings.SETTLE_SECONDS,
            unpack(report.body, NodeReport) if report else None,
            open_interval_ids(self.node),
            [episode_of(row) for row in findings],
        )

    def _finish(self, is_changed: bool, now: int, listening_since: int) -> bool:
        node, document = self.node, self._timeline.document
        if document and node.is_silent and self._run and now > self._run.last + GAP_MS:
            self._timeline.interrupt(self._run.last + GAP_MS)  # A backlog that ends long ago leaves the node silent.
        entries = self._timeline.take_entries()
        if document:
            note_silence(node, entries, now, listening_since)
        write_entries(node, entries)
        is_changed = document is not None and (is_changed or bool(entries) or node.summary is None)
        if document and is_changed:
            findings = tracked_findings(unresolved().filter(node=node))
            node.summary = to_json(summarise(replace(document, simulated=node.simulated), findings))
        node.save(update_fields=["heard_at", "is_silent", "summary"] if is_changed else ["heard_at"])
        return is_changed
