"""How long a rewritten cpuset takes from a real agent's folder to a frame of the live feed."""

import json
import random
import threading
import time
from collections.abc import Callable
from functools import partial
from itertools import cycle
from typing import NamedTuple

from websockets.sync.client import ClientConnection

from benchmarks.probes.viewers import following
from benchmarks.running import PATIENCE_SECONDS
from benchmarks.stack import Stack
from benchmarks.workload.node import CONTAINERS
from tests.support.hosts import Host, by_subject

PREFIX = "probe-"

_AGENTS = 2
_SUBJECT = "bench/pinned/app"


class Delay(NamedTuple):
    changed_at: float
    seconds: float


def start_probes(stack: Stack) -> list[Callable[[threading.Event], list[Delay]]]:
    probes = []
    for number in range(_AGENTS):
        name = f"{PREFIX}{number}"
        host = Host(stack.folder / name)
        host.start(_SUBJECT, "1,9")
        for pod in range(1, CONTAINERS):
            host.start(f"bench/shared-{pod}/app")
        stack.webs[0].start_agent(host.root, name)
        probes.append(partial(_probe, stack, host, name, number))
    return list(probes)


def _probe(stack: Stack, host: Host, name: str, replica: int, is_over: threading.Event) -> list[Delay]:
    """With two replicas, one probe's frames come through Redis."""
    rng, changes, delays = random.Random(name), cycle(("1", "1,9")), list[Delay]()
    with following(stack, replica, {"subscribe": "node", "name": name}) as feed:
        _wait_for_frame(feed, "1,9")
        while not (is_over.wait(rng.uniform(0.3, 0.8)) and delays):  # Out of step with every timer on the way.
            cpus, changed_at = next(changes), time.monotonic()
            host.set_cpuset(_SUBJECT, cpus)
            _wait_for_frame(feed, cpus)
            delays.append(Delay(changed_at, time.monotonic() - changed_at))
    return delays


def _wait_for_frame(feed: ClientConnection, cpus: str) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        node = json.loads(feed.recv(timeout=deadline - time.monotonic())).get("node")
        if node and by_subject(node)[_SUBJECT]["enforced"] == cpus:
            return
