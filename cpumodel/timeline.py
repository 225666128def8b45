"""Folds one node's reports, in time order, into intervals, finding episodes and events."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from cpumodel.assemble import document_of, explain_node
from cpumodel.document import NodeDocument
from cpumodel.events import EVENT_KINDS, Change, change_of, changes_between, changes_in_cluster
from cpumodel.moments import SECOND, to_datetime
from cpumodel.objects import NO_OBJECTS, ClusterObjects
from cpumodel.records import Fingerprints, Record, finding_id, fingerprint, fingerprint_in, history_id, records_of
from cpumodel.report import NodeReport
from cpumodel.settling import Episode, Settling, settle_time_ms
from cpumodel.state import NodeState

GAP_MS = 30 * SECOND  # A gap begins this long after a node's last message.


@dataclass
class Entries:
    """What to write. An interval can be both begun and ended here; `ended` says when, and whether by a gap."""

    begun: dict[str, tuple[int, Record]] = field(default_factory=dict)
    ended: dict[str, tuple[int, bool]] = field(default_factory=dict)
    episodes: list[Episode] = field(default_factory=list)
    events: dict[str, tuple[int, Change]] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.begun or self.ended or self.episodes or self.events)

    def add_event(self, node: str, at: int, change: Change) -> None:
        # The first digit orders the events of one moment by kind: a grant comes before the start that it allows.
        self.events[history_id(at, f"{EVENT_KINDS.index(change.kind):x}{fingerprint(node, change)[1:]}")] = (at, change)


class Timeline:
    """It can start from any moment, given that moment's report, objects, open intervals and unresolved episodes."""

    def __init__(
        self,
        name: str,
        settle_seconds: float | None,
        report: NodeReport | None = None,
        objects: ClusterObjects = NO_OBJECTS,
        open_ids: Iterable[str] = (),
        episodes: Iterable[Episode] = (),
    ) -> None:
        self._name = name
        self._settle_seconds = settle_seconds
        self._open = {fingerprint_in(interval): interval for interval in open_ids}
        self._settling = Settling(episodes)
        self._opened = {finding_id(name, e) for e in self._settling.episodes if e.state == "open"}
        self._entries = Entries()
        self._settle_ms = 0
        self.state: NodeState | None = None
        self._document: NodeDocument | None = None
        self._fingerprints = Fingerprints(name)
        self._report, self.objects = report, objects
        self._explain()
        if self._settling.may_expire:  # `next_change` needs the rules then, and must be quick and safe to ask for.
            self._judge()

    @property
    def document(self) -> NodeDocument | None:
        """Made on demand, since the state that a timeline starts from is mostly just compared with the next."""
        return self._document or self._judge()

    @property
    def open_ids(self) -> list[str]:
        return list(self._open.values())

    @property
    def is_interrupted(self) -> bool:
        return not self._open  # While there is data, at least the node's profile is open.

    @property
    def next_due(self) -> int | None:
        """When a message would open a finding that is settling."""
        return self._settling.next_due(self._settle_ms)

    @property
    def next_change(self) -> int | None:
        """Before this, a message without a report changes nothing, unless it ends a gap."""
        return min((moment for moment in (self.next_due, self._next_expiry()) if moment is not None), default=None)

    @property
    def episodes(self) -> list[Episode]:
        return self._settling.episodes

    def heard(self, at: int, report: NodeReport | None = None) -> None:
        """A message of any kind; one without a report says that the last report still holds."""
        before = self.state
        if before and not self.is_interrupted:
            self._confirm(at)
            if report is None:
                return
        if report:
            self._report = report
            self._explain()
        self._step(at, before)

    def objects_changed(self, at: int, objects: ClusterObjects) -> None:
        """In a gap they are only noted, since nothing is known to join them with."""
        before = self.state
        if not self.is_interrupted:
            self._confirm(at)
        for change in changes_in_cluster(self._name, self.objects, objects):
            self._tell(at, change)
        self.objects = objects
        self._explain()
        if self.is_interrupted:
            self._end_findings_if_deleted(at)
        else:
            self._step(at, before)

    def interrupt(self, at: int) -> None:
        """A gap begins."""
        if self.is_interrupted:
            return
        self._tell(at, Change("data-stopped", f"{self._name} has sent nothing for {GAP_MS // SECOND} s."))
        self._note(self._settling.interrupt(at))
        self._end_findings_if_deleted(at)
        self._entries.ended.update(dict.fromkeys(self._open.values(), (at, True)))
        self._open = {}

    def take_entries(self) -> Entries:
        entries, self._entries = self._entries, Entries()
        return entries

    def _step(self, at: int, before: NodeState | None) -> None:
        if self.state is None or self.document is None:
            return
        if before is None:
            self._tell(at, Change("node-joined", f"{self._name} was seen for the first time."))
        else:
            if self.is_interrupted:
                self._tell(at, Change("data-resumed", f"{self._name} reports again."))
            for change in () if before is self.state else changes_between(before, self.state):
                self._tell(at, change)
        self._note(self._settling.observe(at, self.document.findings, self.document.unchecked))
        self._note(self._settling.confirm(at, self._settle_ms))
        self._sync_intervals(at)

    def _explain(self) -> None:
        if self._report:
            self.state, self._document = explain_node(self._name, self._report, self.objects), None
            self._settle_ms = settle_time_ms(self._report, self._settle_seconds)

    def _judge(self) -> NodeDocument | None:
        if self.state:  # As of no time, so that it holds the findings that expire. Settling sees to those.
            self._document = document_of(self.state, to_datetime(0))
        return self._document

    def _next_expiry(self) -> int | None:
        document = self.document if self._settling.may_expire else None
        return self._settling.next_expiry(document.unchecked) if document else None

    def _end_findings_if_deleted(self, at: int) -> None:
        if self.objects.is_deleted:
            self._note(self._settling.observe(at, [], []))

    def _confirm(self, at: int) -> None:
        while (expiry := self._next_expiry()) and expiry <= at and self.document:
            self._open_due(expiry - 1)
            self._note(self._settling.observe(expiry, self.document.findings, self.document.unchecked))
        self._open_due(at)

    def _open_due(self, at: int) -> None:
        # One by one, because a shared container gets its own interval at the moment its drift opens.
        while (due := self.next_due) is not None and due <= at:
            self._note(self._settling.confirm(due, self._settle_ms))
            self._sync_intervals(due)

    def _note(self, episodes: list[Episode]) -> None:
        for episode in episodes:
            identity = finding_id(self._name, episode)
            if change := change_of(episode, was_open=identity in self._opened):
                self._tell(episode.changed_at, change)
            if episode.state == "open":
                self._opened.add(identity)
            else:
                self._opened.discard(identity)
        self._entries.episodes += episodes

    def _tell(self, at: int, change: Change) -> None:
        self._entries.add_event(self._name, at, change)

    def _sync_intervals(self, at: int) -> None:
        assert self.document
        wanted = self._fingerprints.of(records_of(self.document, self._settling.episodes))
        for gone in self._open.keys() - wanted.keys():
            self._entries.ended[self._open.pop(gone)] = (at, False)
        for new in wanted.keys() - self._open.keys():
            self._open[new] = history_id(at, new)
            self._entries.begun[self._open[new]] = (at, wanted[new])
