"""The agents that run inside `serve`. They reach it through its socket, as any other agent does."""

import asyncio
import os
import sys
import threading
from collections.abc import Coroutine
from contextlib import closing, suppress
from typing import Any

from django.db import DatabaseError, connection

from cpumodel.simulation.fleet import build_fleet
from cpumodel.simulation.node import SimulatedNode
from cpumodel.simulation.scene import Scene, objects_of
from dashboard import clock
from nodeagent.agent import Agent
from nodeagent.readers.hostname import read_node_name
from nodeagent.roots.folder import FolderRoot
from nodeagent.simulator import simulate
from nodeagent.stream import Dashboard, Stream

NODES_WITH_HISTORY = 200  # A larger demo would take minutes to appear.
_OBJECTS_SECONDS = 0.5


def start_local_agent(dashboard: Dashboard) -> None:
    """Inside a pod it would report the pod as if it were a node, and only Linux has the files."""
    if sys.platform == "linux" and "KUBERNETES_SERVICE_HOST" not in os.environ:
        root = FolderRoot("/")
        _in_background("local-agent", Agent(root, Stream(dashboard, read_node_name(root) or "localhost")).run())


def start_demo_fleet(dashboard: Dashboard, size: int) -> None:
    from dashboard.history.demo import seed_history
    from dashboard.history.objects import store_objects

    fleet = build_fleet(size, seed=0)
    with_history = set(fleet[:NODES_WITH_HISTORY])
    stored: dict[SimulatedNode, Scene | None] = {}

    def prepare(node: SimulatedNode) -> None:
        if node in with_history:
            with closing(connection):
                seed_history(node, clock.now())
        stored[node] = None

    def store(scenes: list[Scene]) -> None:
        with closing(connection), suppress(DatabaseError):  # The next change writes them again.
            for scene in scenes:
                store_objects(scene.name, objects_of(scene), clock.now())

    async def stand_in_for_the_watcher() -> None:
        while True:
            await asyncio.sleep(_OBJECTS_SECONDS)
            if changed := {node: node.scene() for node, last in list(stored.items()) if node.scene() is not last}:
                stored.update(changed)
                await asyncio.to_thread(store, list(changed.values()))

    async def run() -> None:
        await asyncio.gather(simulate(dashboard, fleet, prepare), stand_in_for_the_watcher())

    _in_background("demo-fleet", run())


def _in_background(name: str, job: Coroutine[Any, Any, None]) -> None:
    threading.Thread(target=asyncio.run, args=(job,), name=name, daemon=True).start()
