"""What the fleet does, and when."""

import asyncio
import random
import threading
import time
from collections.abc import AsyncIterator, Coroutine
from itertools import count, cycle
from typing import NamedTuple

from benchmarks.generator.stream import CountedStream
from benchmarks.workload.load import SAMPLE_SECONDS, SEED, samples
from benchmarks.workload.node import SECONDS_BETWEEN_CHANGES, Node
from nodeagent.agent import LIVE_SECONDS, SAMPLES_PER_COUNTERS
from nodeagent.simulated_api.catalog import Catalog
from nodeagent.simulated_api.server import ApiServer
from nodeagent.stream import Dashboard

_CONNECTIONS_PER_SECOND = 200
_NODE_STATUS_SECONDS = 300


class Tally(NamedTuple):
    """Counts since the start, but for the last three. `settled_at` is the last agent's, and `None` until all are."""

    at: float
    samples: int
    changes: int
    connections: int
    wire_bytes: int
    longest_wait_seconds: float
    settled_at: float | None


async def _every(seconds: float) -> AsyncIterator[int]:
    """On a fixed schedule: a late turn does not delay the next, so the rate holds."""
    began = time.monotonic()
    for turn in count():
        await asyncio.sleep(began + turn * seconds - time.monotonic())
        yield turn


class Fleet:
    """With `has_pods` off, the agents send usage samples and nothing else, and there is no API."""

    def __init__(self, nodes: int, sample_seconds: float, has_pods: bool) -> None:
        self._nodes = [Node(number, has_pods) for number in range(nodes)]
        self._sample_seconds, self._has_pods = sample_seconds, has_pods
        self._catalog = Catalog()
        self._streams: list[CountedStream] = []
        self._tasks: set[asyncio.Task[None]] = set()
        self._changers: list[asyncio.Task[None]] = []
        self._failures: list[BaseException] = []
        self._changing: set[int] = set()
        self._changes = 0
        self._last_start: tuple[str, str, float] | None = None

    async def serve_api(self) -> str:
        """Returns a kubeconfig."""
        for node in self._nodes:
            self._catalog.update(node.name, node.raw_objects())
        server = ApiServer(self._catalog, 0)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        return server.kubeconfig()

    async def connect(self, urls: list[str], token: str) -> None:
        self._start(self._sample())
        dashboards = cycle([Dashboard(url, lambda: token) for url in urls])
        async for number in _every(1 / _CONNECTIONS_PER_SECOND):
            if number == len(self._nodes):
                return
            node, stream = self._nodes[number], CountedStream(next(dashboards), self._nodes[number].name)
            self._streams.append(stream)
            stream.report(node.report())
            for job in (stream.run(), self._answer_rescans(node, stream), self._go_live(node, stream)):
                self._start(job)

    async def begin_changes(self) -> None:
        if self._has_pods:
            self._changers = [self._start(self._change_pods()), self._start(self._write_statuses())]

    async def end_changes(self) -> None:
        for task in self._changers:
            task.cancel()

    async def cut_connections(self) -> None:
        for stream in self._streams:
            stream.cut()

    async def last_start(self) -> tuple[str, str, float] | None:
        """The node, the pod and the time."""
        return self._last_start

    async def sample_times(self) -> list[list[int]]:
        return [stream.sample_times for stream in self._streams]

    async def tally(self) -> Tally:
        if self._failures:
            raise self._failures[0]
        now, streams = time.monotonic(), self._streams
        settled = [stream.settled_at for stream in streams if stream.settled_at]
        return Tally(
            now,
            sum(len(stream.sample_times) for stream in streams),
            self._changes,
            sum(stream.connections for stream in streams),
            sum(stream.wire_bytes for stream in streams),
            now - min((stream.waiting_since or now for stream in streams), default=now),
            max(settled) if len(settled) == len(self._nodes) else None,
        )

    def _start(self, job: Coroutine[None, None, None]) -> asyncio.Task[None]:
        def ended(task: asyncio.Task[None]) -> None:
            self._tasks.remove(task)
            if not task.cancelled() and (failure := task.exception()):
                self._failures.append(failure)

        task = asyncio.create_task(job)
        self._tasks.add(task)
        task.add_done_callback(ended)
        return task

    async def _sample(self) -> None:
        """The nodes take turns, evenly, as Prometheus spreads its scrapes."""
        loads = [samples(node.number) for node in self._nodes]
        async for turn in _every(self._sample_seconds / len(self._nodes)):
            sample, number = divmod(turn, len(self._nodes))
            if number >= len(self._streams):
                continue  # Its agent has not started yet.
            self._streams[number].usage(next(loads[number]))
            if self._has_pods and (sample + number) % SAMPLES_PER_COUNTERS == 0:
                self._streams[number].counters(self._nodes[number].counters())

    async def _change_pods(self) -> None:
        rng, pace = random.Random(SEED), self._sample_seconds / SAMPLE_SECONDS
        async for _ in _every(SECONDS_BETWEEN_CHANGES * pace / len(self._nodes)):
            while (number := rng.randrange(len(self._nodes))) in self._changing:
                await asyncio.sleep(0)
            self._changing.add(number)
            self._start(self._change(self._nodes[number], self._streams[number]))

    async def _change(self, node: Node, stream: CountedStream) -> None:
        for step in node.change():
            if step.told_by == "agent":
                stream.report(node.report())
            else:
                self._catalog.update(node.name, node.raw_objects())
            await asyncio.sleep(step.pause_seconds)
        self._changing.remove(node.number)
        self._changes += 1
        if node.started_pod:
            self._last_start = node.name, node.started_pod, time.monotonic()

    async def _write_statuses(self) -> None:
        async for turn in _every(_NODE_STATUS_SECONDS / len(self._nodes)):
            node = self._nodes[turn % len(self._nodes)]
            node.heartbeat()
            self._catalog.update(node.name, node.raw_objects())

    async def _answer_rescans(self, node: Node, stream: CountedStream) -> None:
        while await stream.rescan.wait():
            stream.rescan.clear()
            stream.report(node.report())

    async def _go_live(self, node: Node, stream: CountedStream) -> None:
        await stream.watched.wait()
        for percent in samples(node.number):
            stream.live(percent)
            await asyncio.sleep(LIVE_SECONDS)
            await stream.watched.wait()
