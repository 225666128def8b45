"""Keeps the simulated API in step with a fleet."""

import asyncio
import threading
from collections.abc import Sequence

from cpumodel.simulation.node import SimulatedNode
from cpumodel.simulation.scene import Scene
from nodeagent.simulated_api.server import ApiServer

_POLL_SECONDS = 0.25


async def serve_objects(server: ApiServer, nodes: Sequence[SimulatedNode]) -> None:
    """Run until cancelled, in the loop that changes the nodes."""
    shown: dict[str, Scene] = {}

    def show_changes() -> None:
        for node in nodes:
            if (scene := node.scene()) is not shown.get(node.name):
                shown[node.name] = scene
                server.catalog.update(node.name, scene.objects)

    show_changes()  # A list of half the fleet would tell a watcher that the rest is deleted.
    threading.Thread(target=server.serve_forever, name="simulated-api", daemon=True).start()
    try:
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            show_changes()
    finally:
        server.shutdown()
