"""A node's timeline, which is in memory only while the node is changing. The store has all that it takes to resume."""

from django.conf import settings

from cpumodel.objects import ClusterObjects
from cpumodel.report import NodeReport
from cpumodel.timeline import Entries, Timeline
from dashboard.history.entries import has_open_intervals, open_interval_ids, unresolved_episodes
from dashboard.history.models import Node
from dashboard.history.objects import objects_at
from dashboard.history.versions import REPORTS


class Derivation:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._timeline: Timeline | None = None
        self._was_interrupted = not has_open_intervals(node)
        self._open_ids: str | None = None  # As it went to rest. One text takes a third of a list's memory.
        self._next_due: int | None = None
        self._next_change: int | None = None
        if any(one.state == "pending" or one.finding.expires_at for one in unresolved_episodes(node)):
            self.wake()  # Only the report can tell when those are due.

    @property
    def is_awake(self) -> bool:
        return self._timeline is not None

    @property
    def is_interrupted(self) -> bool:
        return self._timeline.is_interrupted if self._timeline else self._was_interrupted

    @property
    def next_due(self) -> int | None:
        return self._timeline.next_due if self._timeline else self._next_due

    def is_still_until(self, at: int) -> bool:
        """Whether a message at that moment, if it has no report and follows no gap, would derive nothing."""
        change = self._timeline.next_change if self._timeline else self._next_change
        return not self.is_interrupted and (change is None or at < change)

    def wake(self) -> Timeline:
        """Before a newer report is stored."""
        if self._timeline is None:
            node = self._node
            open_ids = open_interval_ids(node) if self._open_ids is None else self._open_ids.split()
            self._timeline = self._resumed(REPORTS.value_at(node.pk), objects_at(node, node.joined_at), open_ids)
        return self._timeline

    def rewind(self, at: int) -> Timeline:
        """To just before that moment, once the store is."""
        node = self._node
        report, objects = REPORTS.value_at(node.pk, at - 1), objects_at(node, at - 1)
        self._timeline = self._resumed(report, objects, open_interval_ids(node))
        return self._timeline

    def rest(self) -> None:
        if timeline := self._timeline:
            self._was_interrupted = timeline.is_interrupted
            self._open_ids = " ".join(timeline.open_ids)
            self._next_due, self._next_change = timeline.next_due, timeline.next_change
            self._timeline = None

    def take_entries(self) -> Entries:
        return self._timeline.take_entries() if self._timeline else Entries()

    def _resumed(self, report: NodeReport | None, objects: ClusterObjects, open_ids: list[str]) -> Timeline:
        node = self._node
        return Timeline(node.name, settings.SETTLE_SECONDS, report, objects, open_ids, unresolved_episodes(node))
