"""What the dashboard does with agents' messages. It has no thread, socket or clock of its own."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from django.db import transaction
from msgspec.structs import replace

from cpumodel import wire
from cpumodel.moments import MINUTE, SECOND
from cpumodel.timeline import GAP_MS
from dashboard import telemetry
from dashboard.history.clock_step import forget_after
from dashboard.history.documents import reporting_nodes, summary_json
from dashboard.history.models import Node
from dashboard.history.packing import pack
from dashboard.history.recorder import NodeRecorder, Sighting
from dashboard.ingest.admission import refusal_of
from dashboard.ingest.clocks import FUTURE_TOLERANCE_MS, clock_offset_ms, has_credible_time
from dashboard.ingest.cluster_join import NO_AGENT, agentless_nodes_due, nodes_with_new_objects
from dashboard.ingest.links import CLOSE_CLOCK, CLOSE_FAILED, Arrival, Close, Link, Timed
from dashboard.live.news import News
from dashboard.usage.samples import minute_of, store_minute, uncommitted_usage

logger = logging.getLogger(__name__)

_NODES_PER_SWEEP = 200  # Keeps the transaction short when a whole fleet falls silent.
_FLUSH_SPREAD_SECONDS = 10


@dataclass
class _Outcome:
    replies: list[tuple[Link, wire.FromDashboard | Close]] = field(default_factory=list)
    news: News = field(default_factory=News)
    committed_minutes: list[tuple[str, int]] = field(default_factory=list)


class Intake:
    """Discard it when `take` or `tick` raises: what it holds in memory is then ahead of the store."""

    def __init__(self, listening_since: int) -> None:
        uncommitted_usage.clear()
        self.listening_since = listening_since
        self._links: dict[str, Link] = {}
        self._logged_refusals: dict[str, set[Close]] = {}
        self._recorders: dict[str, NodeRecorder] = {}
        self._minutes: dict[tuple[str, int], list[tuple[Link, wire.Usage | wire.Counters]]] = defaultdict(list)

    @property
    def links(self) -> list[Link]:
        return list(self._links.values())

    def take(self, arrivals: Sequence[Arrival], now: int) -> News:
        by_link: dict[Link, list[Arrival]] = defaultdict(list)
        for arrival in arrivals:
            by_link[arrival.link].append(arrival)
        with self._batch() as outcome:
            for link, its_arrivals in by_link.items():
                with self._for_node(link.name, outcome, link):
                    self._take_from(link, its_arrivals, now, outcome)
        return outcome.news

    def tick(self, now: int, flush_all: bool = False) -> News:
        """Commit finished minutes, ask for a look where a finding is due, join objects, and note silent nodes."""
        ripe = [key for key in self._minutes if flush_all or now >= _flush_time(*key)]
        absent: list[str] = []
        if now > self.listening_since + GAP_MS:
            quiet = reporting_nodes().filter(is_silent=False).exclude(heard_at__range=(now - GAP_MS, now + GAP_MS))
            absent = list(quiet.values_list("name", flat=True)[:_NODES_PER_SWEEP])
        agentless, changed = agentless_nodes_due(now, self.listening_since), nodes_with_new_objects()
        self._ask_for_due_findings(now)
        if not (ripe or absent or agentless or changed):
            return News()
        with self._batch() as outcome:
            for name, start in ripe:
                with self._for_node(name, outcome):
                    self._commit_minute(name, start, outcome)
            self._update(changed, outcome, lambda recorder: recorder.join_objects(now))
            self._update(agentless, outcome, lambda recorder: _vouch(recorder, now))
            self._update(absent, outcome, lambda recorder: recorder.note_absence(now, self.listening_since))
        for name in set(absent) - self._links.keys():
            self._recorders.pop(name, None)
        return outcome.news

    def _update(self, names: list[str], outcome: _Outcome, change: Callable[[NodeRecorder], bool]) -> None:
        for name in names:
            with self._for_node(name, outcome):
                if change(self._recorder(name)):
                    outcome.news.summaries[name] = bytes(summary_json(self._recorder(name).node))

    def _take_from(self, link: Link, arrivals: list[Arrival], now: int, outcome: _Outcome) -> None:
        if isinstance(hello := arrivals[0].message, wire.Hello):
            self._greet(link, hello, arrivals[0].received_at, outcome)
        if self._links.get(link.name) is not link:
            return  # Replaced or closed. The agent sends again what was not acknowledged.
        messages: list[Timed] = []
        for arrival in arrivals:
            if arrival.message is None:
                self._links.pop(link.name, None)
            elif not isinstance(arrival.message, wire.Hello):
                at = arrival.message.at + link.clock_offset_ms
                is_credible = has_credible_time(link, at, arrival.received_at)
                link.received_at = arrival.received_at
                if not is_credible:
                    self._close(link, Close(CLOSE_CLOCK, "a clock has jumped since the hello"), outcome)
                    break
                messages.append(replace(arrival.message, at=at))
        if messages:
            self._record(link, messages, now, outcome)

    def _greet(self, link: Link, hello: wire.Hello, received_at: int, outcome: _Outcome) -> None:
        node = Node.objects.get_or_create(name=link.name, defaults={"simulated": hello.simulated})[0]
        previous = self._links.get(link.name)
        if refusal := refusal_of(hello, received_at, node, previous):
            if refusal not in self._logged_refusals.setdefault(link.name, set()):
                self._logged_refusals[link.name].add(refusal)
                logger.warning("refusing an agent for %s: %s", link.name, refusal.reason)
            outcome.replies.append((link, refusal))
            return
        if previous:
            self._close(previous, Close(wire.CLOSE_REPLACED, "another connection took over this node"), outcome)
        if (node.heard_at or 0) > received_at + FUTURE_TOLERANCE_MS:
            logger.warning("this machine's clock went back; dropping the history of %s that lies ahead", link.name)
            self._recorders.pop(link.name, None)
            forget_after(node, received_at - FUTURE_TOLERANCE_MS)
        self._links[link.name] = link
        link.stream, link.greeted_at, link.received_at = hello.stream, received_at, received_at
        recorder = self._recorder(link.name)
        node = recorder.node
        agent_before = (node.agent_version, node.clock_offset_ms)
        node.clock_offset_ms = link.clock_offset_ms = clock_offset_ms(node, hello, received_at)
        node.stream, node.agent_version = hello.stream, hello.agent_version
        node.save(update_fields=["clock_offset_ms", "stream", "agent_version"])
        # History keeps an agent's version and offset with its reports, so a change of either asks for a new one.
        is_same_agent = agent_before == (node.agent_version, node.clock_offset_ms)
        outcome.replies.append((link, wire.Welcome(wire.PROTOCOL_VERSION, recorder.digest if is_same_agent else b"")))
        if node.summary:
            outcome.news.summaries[node.name] = bytes(summary_json(node))

    def _record(self, link: Link, messages: list[Timed], now: int, outcome: _Outcome) -> None:
        recorder = self._recorder(link.name)
        node, heard_before = recorder.node, recorder.node.heard_at or 0
        contradictions = [
            m for m in messages if isinstance(m, wire.Unchanged) and self._contradicts(m, messages, recorder)
        ]
        if contradictions:
            outcome.replies.append((link, wire.Rescan(send_state=True)))
        sightings = [
            Sighting(m.at, m.report, m.digest) if isinstance(m, wire.State) else Sighting(m.at)
            for m in messages
            if m not in contradictions
        ]
        if recorder.record(sightings, now):
            outcome.news.summaries[node.name] = bytes(summary_json(node))
        if states := [message.number for message in messages if isinstance(message, wire.State)]:
            outcome.replies.append((link, wire.Ack(states)))
        for message in messages:
            if isinstance(message, wire.Usage | wire.Counters):
                self._minutes[node.name, minute_of(message.at)].append((link, message))
            if isinstance(message, wire.Usage):
                uncommitted_usage.add(node.name, message.at, message.percent)
                outcome.news.add_usage(node.name, message.at, message.percent)
            elif isinstance(message, wire.Counters) and message.at > heard_before - MINUTE:
                node.counters = pack(message.containers)
                node.save(update_fields=["counters"])
                outcome.news.documents.add(node.name)

    @staticmethod
    def _contradicts(claim: wire.Unchanged, batch: list[Timed], recorder: NodeRecorder) -> bool:
        """Whether the agent believes that the dashboard holds another state than it does."""
        return claim.digest != recorder.digest and not any(
            isinstance(message, wire.State) and message.at > recorder.state_at for message in batch
        )

    def _commit_minute(self, name: str, start: int, outcome: _Outcome) -> None:
        held = self._minutes.pop((name, start))
        store_minute(self._recorder(name).node, start, [message for _, message in held])
        outcome.committed_minutes.append((name, start))
        for link in {link for link, _ in held}:
            outcome.replies.append((link, wire.Ack([message.number for sender, message in held if sender is link])))

    def _ask_for_due_findings(self, now: int) -> None:
        """A finding opens on a reading made after it settled, never on the dashboard's clock alone."""
        for name, link in self._links.items():
            due = self._recorders[name].next_due if name in self._recorders else None
            if due is not None and due <= now and due != link.asked_for_due:
                link.asked_for_due = due
                link.reply(wire.Rescan())

    def _recorder(self, name: str) -> NodeRecorder:
        if name not in self._recorders:
            self._recorders[name] = NodeRecorder(Node.objects.get(name=name))
        return self._recorders[name]

    def _close(self, link: Link, close: Close, outcome: _Outcome) -> None:
        if self._links.get(link.name) is link:
            del self._links[link.name]
        outcome.replies.append((link, close))

    @contextmanager
    def _for_node(self, name: str, outcome: _Outcome, link: Link | None = None) -> Iterator[None]:
        """A failure costs one node its connection, and the others nothing."""
        replies = len(outcome.replies)
        try:
            with transaction.atomic():
                yield
        except Exception:
            logger.exception("could not store the messages of %s; its agent will send them again", name)
            telemetry.STORE_FAILURES.inc()
            outcome.replies[replies:] = [reply for reply in outcome.replies[replies:] if isinstance(reply[1], Close)]
            outcome.news.summaries.pop(name, None)
            self._recorders.pop(name, None)
            if failed := link or self._links.get(name):
                self._close(failed, Close(CLOSE_FAILED, "the dashboard could not store this"), outcome)

    @contextmanager
    def _batch(self) -> Iterator[_Outcome]:
        outcome = _Outcome()
        with transaction.atomic():
            yield outcome
        for link, reply in outcome.replies:
            link.reply(reply)
        for name, start in outcome.committed_minutes:
            uncommitted_usage.forget(name, start)


def _vouch(recorder: NodeRecorder, now: int) -> bool:
    return not recorder.node.is_deleted and recorder.record([Sighting(now, None if recorder.digest else NO_AGENT)], now)


def _flush_time(name: str, start: int) -> int:
    return start + MINUTE + (1 + hash(name) % _FLUSH_SPREAD_SECONDS) * SECOND
