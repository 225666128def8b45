"""Writes one node's history. The result depends on which messages arrived, never on their order or repeats."""

from collections.abc import Collection, Iterable, Sequence
from heapq import merge
from itertools import takewhile
from operator import itemgetter
from typing import NamedTuple

from msgspec.structs import replace

from cpumodel.codec import to_json
from cpumodel.objects import ClusterObjects
from cpumodel.outline import is_readable, outline_of
from cpumodel.report import NodeReport
from cpumodel.summary import summarise
from cpumodel.wire import report_digest
from dashboard.history import reports, sql
from dashboard.history.derivation import Derivation
from dashboard.history.documents import freshened, tracked_episodes
from dashboard.history.entries import undo_from, write_entries
from dashboard.history.latest import save_overview, stored_overview
from dashboard.history.models import Node
from dashboard.history.presence import add_late_moment, begin_run, newest_run, save_runs
from dashboard.history.replay import replay
from dashboard.history.silence import note_silence, open_silences
from dashboard.history.versions import OBJECTS

_SAVE_NODE = """UPDATE history_node SET heard_at = %s, joined_at = %s, is_silent = %s,
    is_deleted = %s, awaited_since = %s, has_overview = %s WHERE id = %s"""


class Sighting(NamedTuple):
    """A message's time, and its report if it is a state."""

    at: int
    report: NodeReport | None = None
    digest: bytes = b""


class NodeRecorder:
    """Call it inside a transaction, and discard it if that fails: it mirrors the store in memory."""

    def __init__(self, node: Node) -> None:
        self.node = node
        self.derivation = Derivation(node)
        self.state_at, self.digest = reports.newest_state(node)
        summary, outline = stored_overview(node.pk) or (b"", b"")
        self._summary: bytes = summary
        self._is_overview_current = is_readable(outline)
        self.run = newest_run(node.pk)
        # What comes after this moment is in order: nothing that is derived lies at or after it.
        self._derived_to = self._end_of_history()

    @property
    def has_summary(self) -> bool:
        return bool(self._summary)

    def summary_json(self) -> bytes:
        return freshened(self._summary, self.node)

    def meet_agent(self, stream: str, version: str, clock_offset_ms: int) -> None:
        node, agent = self.node, (stream, version, clock_offset_ms)
        if agent != (node.stream, node.agent_version, node.clock_offset_ms):
            node.stream, node.agent_version, node.clock_offset_ms = agent
            update = "UPDATE history_node SET stream = %s, agent_version = %s, clock_offset_ms = %s WHERE id = %s"
            sql.execute(update, [*agent, node.pk])

    def hear(self, at: int) -> bool:
        """Note a message without a report in memory alone, for `save_heard`. False if it takes more than that."""
        return self._is_overview_current and not self.node.is_silent and self._extend_run(at)

    def record(self, sightings: Sequence[Sighting], now: int) -> bool:
        """Returns whether the node's document changed."""
        ordered = sorted(sightings, key=lambda sighting: (sighting.at, sighting.report is None))
        # Objects that are older than a state would be late if they were left to the chore.
        last_state_at = max((sighting.at for sighting in ordered if sighting.report), default=0)
        unjoined = OBJECTS.since(self.node.pk, self.node.joined_at + 1) if last_state_at else iter(())
        older = takewhile(lambda version: version[0] <= last_state_at, unjoined)
        is_changed, late = False, list[int]()
        steps: Iterable[tuple[int, ClusterObjects] | Sighting] = merge(older, ordered, key=itemgetter(0))
        for step in steps:
            if not isinstance(step, Sighting):
                self._join(*step, late)
                is_changed = True
                continue
            at, report, digest = step
            is_next = not late and at > self._derived_to
            if report and is_next:
                self.derivation.wake()
            new_report = report if report and self._store(at, report, digest or report_digest(report)) else None
            is_changed |= new_report is not None
            if not (new_report or late) and self._extend_run(at):
                continue
            if is_next:
                self._append(at, new_report)
            elif self._add_presence(at) or new_report:
                late.append(at)
        if self.run is None:
            return False
        return self._finish(is_changed, now, now, late)

    def join_objects(self, now: int) -> bool:
        """Take in the objects that the watcher has stored since last time. Returns whether the document changed."""
        late: list[int] = []
        for at, objects in OBJECTS.since(self.node.pk, self.node.joined_at + 1):
            self._join(at, objects, late)
        return self._finish(True, now, now, late)

    def note_absence(self, now: int, listening_since: int) -> bool:
        """Begin the gap of a node that has stopped reporting. Returns whether its document changed."""
        self._begin_gap_before(now)
        return self._finish(False, now, listening_since)

    def _store(self, at: int, report: NodeReport, digest: bytes) -> bool:
        if at <= self.state_at and reports.take_back_no_agent(self.node, at):
            self.state_at, self.digest = reports.newest_state(self.node)
        if at <= self.state_at and reports.has_report(self.node, at):
            return False
        reports.add_report(self.node, at, report, digest)
        if at > self.state_at:
            self.state_at, self.digest = at, digest
        return True

    def _extend_run(self, at: int) -> bool:
        run = self.run
        if run and run.last < at <= run.gap_at and self.derivation.is_still_until(at):
            run.last = self.node.heard_at = at
        return run is not None and run.first <= at <= run.last

    def _append(self, at: int, report: NodeReport | None) -> None:
        if self.run and at <= self.run.gap_at:
            self.run.last = max(self.run.last, at)
        else:
            self._begin_gap_before(at)
            save_runs([self.run] if self.run else [])
            self.run = begin_run(self.node.pk, at)
        self.derivation.wake().heard(at, report)
        self._derived_to = at

    def _join(self, at: int, objects: ClusterObjects, late: list[int]) -> None:
        if late or at <= self._derived_to:
            late.append(at)
            return
        self._begin_gap_before(at + 1)
        self.derivation.wake().objects_changed(at, objects)
        self.node.joined_at = self._derived_to = at

    def _catch_up(self) -> None:
        """What was taken in after the last message, but is older, may have a finding that was due by then."""
        if self.run and self.run.last > self._derived_to and not self.derivation.is_still_until(self.run.last):
            self._append(self.run.last, None)

    def _begin_gap_before(self, at: int) -> None:
        if self.run and self.run.gap_at < at and not self.derivation.is_interrupted:
            self._catch_up()
            self.derivation.wake().interrupt(self.run.gap_at)
            self._derived_to = max(self._derived_to, self.run.gap_at)

    def _add_presence(self, at: int) -> bool:
        """Returns whether the moment is news."""
        if self.run and self.run.first <= at <= self.run.last:
            return False
        save_runs([self.run] if self.run else [])
        is_news = add_late_moment(self.node.pk, at)
        self.run = newest_run(self.node.pk)
        return is_news

    def _derive_again(self, since: int) -> None:
        write_entries(self.node, self.derivation.take_entries())
        unjoined = self.node.objectsversion_set.filter(at__range=(self.node.joined_at + 1, since))
        since = min(unjoined.values_list("at", flat=True), default=since)
        undo_from(self.node, since)
        self.node.joined_at = max(self.node.joined_at, replay(self.derivation.rewind(since), self.node, since))
        self._derived_to = self._end_of_history()

    def _end_of_history(self) -> int:
        run = self.run
        return max((run.gap_at if self.derivation.is_interrupted else run.last) if run else 0, self.node.joined_at)

    def _finish(self, is_changed: bool, now: int, listening_since: int, late: Sequence[int] = ()) -> bool:
        node, run = self.node, self.run
        if run:
            save_runs([run])
            node.heard_at = run.last
        if late:
            self._derive_again(min(late))
        self._catch_up()
        if node.is_silent:
            self._begin_gap_before(now)  # A backlog that ends long ago leaves the node silent.
        entries = self.derivation.take_entries()
        is_deleted = self.derivation.wake().objects.is_deleted if is_changed or late else node.is_deleted
        if node.is_deleted and not is_deleted:  # A new node of that name, whose agent is due.
            node.is_silent, node.awaited_since = False, now
        node.is_deleted, was_silent, has_report = is_deleted, node.is_silent, self.state_at >= 0
        if has_report:
            note_silence(node, entries, now, listening_since)
        write_entries(node, entries)
        is_changed = has_report and (
            is_changed or bool(late or entries) or not self._is_overview_current or node.is_silent != was_silent
        )
        if is_changed:
            self._summarise()
        standing = (node.heard_at, node.joined_at, node.is_silent, is_deleted, node.awaited_since, self.has_summary)
        sql.execute(_SAVE_NODE, [*standing, node.pk])
        return is_changed

    def _summarise(self) -> None:
        node, timeline = self.node, self.derivation.wake()
        assert timeline.state
        assert timeline.document
        findings = tracked_episodes(node.name, [*timeline.episodes, *(open_silences(node) if node.is_silent else ())])
        summary = to_json(summarise(replace(timeline.document, simulated=node.simulated), findings))
        save_overview(node.pk, summary, outline_of(timeline.state, timeline.document))
        self._summary, self._is_overview_current = summary, True


def save_heard(recorders: Collection[NodeRecorder]) -> None:
    """What `hear` has noted, for nodes that are locked."""
    runs = {one.node.pk: run for one in recorders if (run := one.run) and run.last != run.saved_last}
    sql.update_each(Node, "heard_at", {node_id: run.last for node_id, run in runs.items()})
    save_runs(runs.values())
