"""Writes one node's history. The result depends on which messages arrived, never on their order or repeats."""

from collections.abc import Sequence
from typing import NamedTuple

from django.conf import settings
from msgspec.structs import replace

from cpumodel.codec import to_json
from cpumodel.objects import ClusterObjects
from cpumodel.report import NodeReport, Source
from cpumodel.rules import node_silent
from cpumodel.summary import summarise
from cpumodel.timeline import GAP_MS, Timeline
from cpumodel.wire import report_digest
from dashboard.history.documents import tracked_findings
from dashboard.history.entries import episode_of, open_interval_ids, undo_from, unresolved, write_entries
from dashboard.history.models import Node, ObjectsVersion, Presence, Report
from dashboard.history.objects import objects_at
from dashboard.history.packing import pack, unpack
from dashboard.history.replay import replay
from dashboard.history.silence import note_silence

# While the watcher is current it vouches for the nodes that have no agent, as if each sent this.
NO_AGENT = NodeReport(sources=[Source("agent", "absent", "no agent has ever reported for this node")])
_NO_AGENT_DIGEST = report_digest(NO_AGENT)
_ALWAYS_SAVED = ("heard_at", "joined_at", "is_silent", "is_deleted", "awaited_since")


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
        self._timeline = self._timeline_after(newest, objects_at(node, node.joined_at))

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

    def join_objects(self, now: int) -> bool:
        """Take in the objects that the watcher has stored since last time. Returns whether the document changed."""
        self.node.refresh_from_db(fields=["objects_at"])
        unjoined = ObjectsVersion.objects.filter(node=self.node, at__gt=self.node.joined_at).order_by("at")
        if since := unjoined.values_list("at", flat=True).first():
            self._derive_again(since)
        self.node.joined_at = max(self.node.joined_at, self.node.objects_at)
        return self._finish(True, now, listening_since=now)

    def note_absence(self, now: int, listening_since: int) -> bool:
        """Begin the gap of a node that has stopped reporting. Returns whether its document changed."""
        if self._run and now > self._run.last + GAP_MS:
            self._timeline.interrupt(self._run.last + GAP_MS)
        return self._finish(False, now, listening_since)

    def _store(self, at: int, report: NodeReport, digest: bytes) -> bool:
        if at <= self.state_at:
            self._take_back_no_agent(at)
        if at <= self.state_at and Report.objects.filter(node=self.node, at=at).exists():
            return False
        Report.objects.create(
            node=self.node,
            at=at,
            digest=digest,
            body=pack(report),
            agent_version=self.node.agent_version,
            clock_offset_ms=self.node.clock_offset_ms,
        )
        if at > self.state_at:
            self.state_at, self.digest = at, digest
        return True

    def _take_back_no_agent(self, at: int) -> None:
        """An agent's first backlog shows that it was there already. The late state has the rest derived again."""
        reports = Report.objects.filter(node=self.node)
        if reports.filter(at__gte=at, digest=_NO_AGENT_DIGEST).delete()[0]:
            newest = reports.order_by("at").last()
            self.state_at, self.digest = (newest.at, bytes(newest.digest)) if newest else (-1, b"")

    def _is_next(self, at: int) -> bool:
        """Whether nothing that is already derived lies at or after this moment."""
        after_run = self._run.last + (GAP_MS if self._timeline.is_interrupted else 0) if self._run else 0
        return at > max(after_run, self.node.joined_at)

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
        if self._run and self._run.first <= at <= self._run.last:
            return False
        if self._run:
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
        unjoined = ObjectsVersion.objects.filter(node=self.node, at__range=(self.node.joined_at + 1, since))
        since = min(unjoined.values_list("at", flat=True), default=since)
        write_entries(self.node, self._timeline.take_entries())
        undo_from(self.node, since)
        report = Report.objects.filter(node=self.node, at__lt=since).order_by("at").last()
        self._timeline = self._timeline_after(report, objects_at(self.node, since - 1))
        self.node.joined_at = max(self.node.joined_at, replay(self._timeline, self.node, since))

    def _timeline_after(self, report: Report | None, objects: ClusterObjects) -> Timeline:
        findings = unresolved().filter(node=self.node).exclude(code=node_silent.CODE)
        return Timeline(
            self.node.name,
            settings.SETTLE_SECONDS,
            unpack(report.body, NodeReport) if report else None,
            objects,
            open_interval_ids(self.node),
            [episode_of(row) for row in findings],
        )

    def _finish(self, is_changed: bool, now: int, listening_since: int) -> bool:
        node, document = self.node, self._timeline.document
        if document and node.is_silent and self._run and now > self._run.last + GAP_MS:
            self._timeline.interrupt(self._run.last + GAP_MS)  # A backlog that ends long ago leaves the node silent.
        entries = self._timeline.take_entries()
        if node.is_deleted and not self._timeline.objects.is_deleted:  # A new node of that name, whose agent is due.
            node.is_silent, node.awaited_since = False, now
        node.is_deleted = self._timeline.objects.is_deleted
        was_silent = node.is_silent
        if document:
            note_silence(node, entries, now, listening_since)
        write_entries(node, entries)
        is_changed = document is not None and (
            is_changed or bool(entries) or node.summary is None or node.is_silent != was_silent
        )
        if document and is_changed:
            findings = tracked_findings(unresolved().filter(node=node))
            node.summary = to_json(summarise(replace(document, simulated=node.simulated), findings))
        node.save(update_fields=[*_ALWAYS_SAVED, "summary"] if is_changed else _ALWAYS_SAVED)
        return is_changed
