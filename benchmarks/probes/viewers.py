"""Clients on the live feed."""

import json
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from typing import TypeVar

from websockets.sync.client import ClientConnection, connect

from benchmarks.stack import Stack
from benchmarks.workload.node import node_name

T = TypeVar("T")

_NODES_IN_VIEW = 40
_NEWS_SECONDS = 120


@contextmanager
def following(stack: Stack, replica: int, subscription: dict[str, object]) -> Iterator[ClientConnection]:
    url = stack.urls[replica % len(stack.urls)].replace("http", "ws", 1) + "/ws/v1/live/"
    headers = {"Authorization": f"Bearer {stack.token('viewer')}"}
    with connect(url, additional_headers=headers, max_size=None, proxy=None, open_timeout=60) as feed:
        feed.send(json.dumps(subscription))
        yield feed


@contextmanager
def in_background(jobs: Sequence[Callable[[threading.Event], T]]) -> Iterator[list[T]]:
    """Each job runs until its event is set. The list has their results afterwards, and a failure is raised then."""
    is_over, results = threading.Event(), list[T]()
    with ThreadPoolExecutor(len(jobs)) as threads:
        futures = [threads.submit(job, is_over) for job in jobs]
        try:
            yield results
        finally:
            is_over.set()
    results += (future.result() for future in futures)


def _subscription(number: int) -> dict[str, object]:
    """Of 20: a script on the whole feed, 4 pages of a node, and 15 of the fleet, 4 of them coloured by load."""
    if number % 20 == 0:
        return {"subscribe": "fleet"}
    if number % 5 == 1:
        return {"subscribe": "node", "name": node_name(number)}
    in_view = [node_name(number * _NODES_IN_VIEW + place) for place in range(_NODES_IN_VIEW)]
    return {"subscribe": "map", "levels": number % 5 == 2, "detail": in_view}


def view(stack: Stack, number: int, is_over: threading.Event) -> None:
    with following(stack, number, _subscription(number)) as feed:
        while not is_over.is_set():
            with suppress(TimeoutError):
                feed.recv(timeout=1, decode=False)
        expect_news(feed, _NEWS_SECONDS)


def expect_news(feed: ClientConnection, seconds: float) -> None:
    """A feed that has stalled costs nothing, and still sends heartbeats."""
    deadline = time.monotonic() + seconds
    while json.loads(feed.recv(timeout=seconds))["type"] == "heartbeat":
        if time.monotonic() >= deadline:
            raise RuntimeError("a viewer is sent nothing but heartbeats")


def viewers(stack: Stack, count: int) -> list[Callable[[threading.Event], None]]:
    stack.token("viewer")  # Made once, before the threads ask for it.
    return [partial(view, stack, number) for number in range(count)]
