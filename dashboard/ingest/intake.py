"""What the dashboard does with agents' messages. It has no thread, socket or clock of its own."""

import logging
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace

from cpumodel import wire
from cpumodel.moments import MINUTE
from dashboard.history.clock_step import forget_after
from dashboard.history.packing import pack
from dashboard.history.recorder import NodeRecorder, Sighting
from dashboard.ingest.admission import TOO_MANY_NAMES, create_nodes, refusal_of
from dashboard.ingest.batch import Batch
from dashboard.ingest.chores import Chore, Chores
from dashboard.ingest.clocks import FUTURE_TOLERANCE_MS, clock_offset_ms, has_credible_time, is_backlog
from dashboard.ingest.holdings import Holdings
from dashboard.ingest.links import CLOSE_CLOCK, CLOSE_FAILED, Arrival, Close, Link, Timed
from dashboard.ingest.minutes import Minutes, store
from dashboard.ingest.replicas import Replicas
from dashboard.live.news import News
from dashboard.sparing_log import SparingLog
from dashboard.usage.samples import uncommitted_usage

log = SparingLog(logging.getLogger(__name__))

_STATELESS = (wire.Usage, wire.Counters, wire.Unchanged)
_REPLACED = Close(wire.CLOSE_REPLACED, "another connection took over this node")
_FAILED = Close(CLOSE_FAILED, "the dashboard could not store this")


class Intake:
    """Discard it when `take` or `tick` raises: what it holds in memory is then ahead of the store."""

    def __init__(self, replica: str, now: int, give_way: Callable[[], None] = lambda: None) -> None:
        self._give_way = give_way
        self.replicas = Replicas(replica, now)
        self._links: dict[str, Link] = {}
        self._holdings = Holdings()
        self._minutes = Minutes()
        self.chores = Chores(self.replicas, self._links)

    @property
    def links(self) -> list[Link]:
        return list(self._links.values())

    def take(self, arrivals: Sequence[Arrival], now: int) -> News:
        by_link: dict[Link, list[Arrival]] = defaultdict(list)
        for arrival in arrivals:
            by_link[arrival.link].append(arrival)
        if hellos := {one.link: one.message for one in arrivals if isinstance(one.message, wire.Hello)}:
            create_nodes(hellos, now)
        batch = Batch(self._holdings, self._give_way)
        with batch.committing({link.name for link in by_link}):
            for link, its_arrivals in by_link.items():
                if rest := self._hear(link, its_arrivals, batch):
                    began = time.thread_time()
                    with batch.for_node(link.name, partial(self._close, link, _FAILED, batch)):
                        self._take_from(link, rest, now, batch)
                    link.spent_seconds += time.thread_time() - began
        return batch.news

    def tick(self, now: int, flush_all: bool = False, lag_ms: int = 0) -> News:
        """Commit finished minutes and do the chores. What arrived in the last `lag_ms` is still in the queue."""
        self.replicas.beat(now, now - lag_ms)
        self._holdings.tidy(now, self._links)
        self._ask_for_due_findings(now - lag_ms)
        ripe = self._minutes.take_ripe(None if flush_all else now - lag_ms)
        chores = list(self.chores.due(now, now - lag_ms))
        batch = Batch(self._holdings, self._give_way)
        if not (ripe or chores):
            return batch.news
        with batch.committing({minute.name for minute in ripe}):
            self._holdings.lock({name for name, _ in chores}, wait=False)
            if ripe and not batch.tries(partial(store, ripe, self._holdings.locked, batch)):
                for minute in ripe:
                    with batch.for_node(minute.name, partial(self._fail, minute.name, batch)):
                        store([minute], self._holdings.locked, batch)
            for name, chore in chores:
                with batch.for_node(name, partial(self._fail, name, batch)):
                    self._do(name, chore, batch)
        for minute in ripe:
            uncommitted_usage.forget(minute.name, minute.start)
        return batch.news

    def _hear(self, link: Link, arrivals: list[Arrival], batch: Batch) -> list[Arrival]:
        """Most messages only show that the node is still there, which takes no statement. Returns the rest."""
        if self._links.get(link.name) is not link or not self._has_node(link):
            return arrivals
        for place, arrival in enumerate(arrivals):
            message = arrival.message
            if not isinstance(message, _STATELESS):
                return arrivals[place:]
            at = message.at + link.clock_offset_ms
            if (
                is_backlog(at, arrival.received_at)
                or not has_credible_time(link, at, arrival.received_at)
                or (isinstance(message, wire.Unchanged) and message.digest != self._holdings.digest(link.name))
                or not self._holdings.hear(link.name, at)
            ):
                return arrivals[place:]
            link.received_at = arrival.received_at
            self._keep_sample(link, message, at, batch)
        return []

    def _do(self, name: str, chore: Chore, batch: Batch) -> None:
        hold = self._holdings.locked.get(name)
        if hold is None or hold.replica not in ("", self.replicas.name):
            return  # Another replica has it, or is at work on it.
        if not hold.replica:
            self._holdings.hand_to(name, "")
        if chore(recorder := self._holdings.recorder(name)):
            batch.announce(recorder)

    def _take_from(self, link: Link, arrivals: list[Arrival], now: int, batch: Batch) -> None:
        if isinstance(hello := arrivals[0].message, wire.Hello):
            self._greet(link, hello, arrivals[0].received_at, batch)
        if self._links.get(link.name) is not link:
            return  # Refused or closed. The agent sends again what was not acknowledged.
        if not self._has_node(link):
            self._close(link, _REPLACED, batch)
            return
        messages: list[Timed] = []
        for arrival in arrivals:
            if self._links.get(link.name) is link and isinstance(arrival.message, Timed):
                at = arrival.message.at + link.clock_offset_ms
                if has_credible_time(link, at, arrival.received_at):
                    messages.append(replace(arrival.message, at=at))
                else:
                    self._close(link, Close(CLOSE_CLOCK, "a clock has jumped since the hello"), batch)
                link.received_at = arrival.received_at
        if messages:
            self._record(link, messages, now, batch)
        if arrivals[-1].message is None:
            self._links.pop(link.name, None)
            self._holdings.hand_to(link.name, "")

    def _has_node(self, link: Link) -> bool:
        return link.hold == self._holdings.locked.get(link.name)

    def _greet(self, link: Link, hello: wire.Hello, received_at: int, batch: Batch) -> None:
        if link.name not in self._holdings.locked:
            _refuse(link, TOO_MANY_NAMES, batch)
            return
        node, previous = self._holdings.recorder(link.name).node, self._links.get(link.name)
        present = previous if previous and self._has_node(previous) else None
        if refusal := refusal_of(hello, received_at, node, present, self.replicas):
            _refuse(link, refusal, batch)
            return
        if previous:
            self._close(previous, _REPLACED, batch)
        if (node.heard_at or 0) > received_at + FUTURE_TOLERANCE_MS:
            log.warning("this machine's clock went back; dropping the history of %s that lies ahead", link.name)
            self._holdings.forget(link.name)
            forget_after(node, received_at - FUTURE_TOLERANCE_MS)
        self._links[link.name] = link
        link.hold = self._holdings.hand_to(link.name, self.replicas.name)
        link.greeted_at = link.received_at = received_at
        recorder = self._holdings.recorder(link.name)
        node = recorder.node
        agent_before = (node.agent_version, node.clock_offset_ms)
        link.clock_offset_ms = clock_offset_ms(node, hello, link.opened_at, received_at)
        link.counters_at = (node.heard_at or 0) - MINUTE
        recorder.meet_agent(hello.stream, hello.agent_version, link.clock_offset_ms)
        # History keeps an agent's version and offset with its reports, so a change of either asks for a new one.
        is_same_agent = agent_before == (node.agent_version, node.clock_offset_ms)
        batch.reply(link, wire.Welcome(wire.PROTOCOL_VERSION, recorder.digest if is_same_agent else b""))
        if recorder.has_summary:
            batch.announce(recorder)

    def _record(self, link: Link, messages: list[Timed], now: int, batch: Batch) -> None:
        recorder = self._holdings.recorder(link.name)
        if is_backlog(messages[-1].at, link.received_at):  # What it has sent so far is old, but it is not silent.
            recorder.node.awaited_since = link.received_at
        contradictions = [m for m in messages if isinstance(m, wire.Unchanged) and _contradicts(m, messages, recorder)]
        if contradictions:
            batch.reply(link, wire.Rescan(send_state=True))
        sightings = [
            Sighting(m.at, m.report, m.digest) if isinstance(m, wire.State) else Sighting(m.at)
            for m in messages
            if m not in contradictions
        ]
        if recorder.record(sightings, now):
            batch.announce(recorder)
        if states := [message.number for message in messages if isinstance(message, wire.State)]:
            batch.reply(link, wire.Ack(states))
        for message in messages:
            self._keep_sample(link, message, message.at, batch)

    def _keep_sample(self, link: Link, message: Timed, at: int, batch: Batch) -> None:
        if isinstance(message, wire.Usage):
            self._minutes.add_usage(link, message.number, at, message.percent)
            batch.news.add_usage(link.name, at, message.percent)
        elif isinstance(message, wire.Counters):
            packed = pack(message.containers)
            self._minutes.add_counters(link, message.number, at, packed)
            if at > link.counters_at:
                link.counters_at, batch.counters[link.node_id] = at, packed
                batch.news.documents.add(link.name)

    def _ask_for_due_findings(self, now: int) -> None:
        """A finding opens on a reading made after it settled, never on the dashboard's clock alone."""
        for name, due in self._holdings.due(now):
            if (link := self._links.get(name)) and due != link.asked_for_due:
                link.asked_for_due = due
                link.reply(wire.Rescan())

    def _fail(self, name: str, batch: Batch) -> None:
        if link := self._links.get(name):
            self._close(link, _FAILED, batch)

    def _close(self, link: Link, close: Close, batch: Batch) -> None:
        if self._links.get(link.name) is link:
            del self._links[link.name]
        batch.reply(link, close)


def _refuse(link: Link, refusal: Close, batch: Batch) -> None:
    log.warning("refusing an agent for %s: %s", link.name, refusal.reason, kind=refusal)
    batch.reply(link, refusal)


def _contradicts(claim: wire.Unchanged, messages: list[Timed], recorder: NodeRecorder) -> bool:
    """Whether the agent believes that the dashboard holds another state than it does."""
    return claim.digest != recorder.digest and not any(
        isinstance(message, wire.State) and message.at > recorder.state_at for message in messages
    )
