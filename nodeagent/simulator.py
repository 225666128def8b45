"""Streams simulated nodes over the real protocol."""

import asyncio
import random
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from cpumodel.simulation.node import SimulatedNode
from nodeagent.agent import LIVE_SECONDS, SAMPLE_SECONDS, SAMPLES_PER_COUNTERS
from nodeagent.stream import Dashboard, Stream

_CONNECTIONS_PER_SECOND = 100
_SAMPLES_BEFORE_SILENCE = 2


async def simulate(
    dashboard: Dashboard, nodes: Sequence[SimulatedNode], prepare: Callable[[SimulatedNode], None] | None = None
) -> None:
    """Run until cancelled, or until the dashboard refuses the token. `prepare` runs just before a node connects."""
    turn = asyncio.Lock()

    async def start(node: SimulatedNode) -> None:
        async with turn:
            if prepare:
                await asyncio.to_thread(prepare, node)
            await asyncio.sleep(1 / _CONNECTIONS_PER_SECOND)
        await _run_node(dashboard, node)

    await asyncio.gather(*map(start, nodes))


async def _run_node(dashboard: Dashboard, node: SimulatedNode) -> None:
    stream = Stream(dashboard, node.name, simulated=True)
    stream.report(node.report())
    tasks = [asyncio.create_task(job) for job in (stream.run(), _sample(node, stream), _live(node, stream))]
    try:
        for finished in (await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED))[0]:
            finished.result()
    finally:
        for task in tasks:
            task.cancel()


async def _sample(node: SimulatedNode, stream: Stream) -> None:
    """Returns when the node's fault is to fall silent."""
    samples, next_sample = 0, time.monotonic()
    while not (node.fault == "silent" and samples > _SAMPLES_BEFORE_SILENCE):
        with suppress(TimeoutError):
            await asyncio.wait_for(stream.rescan.wait(), next_sample - time.monotonic())
        stream.rescan.clear()
        is_due = time.monotonic() >= next_sample
        if is_due:
            node.advance(SAMPLE_SECONDS)
        stream.report(node.report())
        if is_due:
            stream.usage(node.usage())
            if samples % SAMPLES_PER_COUNTERS == 0:
                stream.counters(node.counters())
            # Nodes of a real fleet do not sample in step.
            next_sample += SAMPLE_SECONDS * (1 if samples else random.uniform(0.2, 1))
            samples += 1


async def _live(node: SimulatedNode, stream: Stream) -> None:
    while await stream.watched.wait():
        stream.live(node.usage())
        await asyncio.sleep(LIVE_SECONDS)
