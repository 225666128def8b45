"""Times the API's reads over HTTP, while the dashboard is under load."""

import json
import random
import statistics
import time
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import httpx

from benchmarks.figures import Row, Size, percentile, spread
from benchmarks.past import History, Past
from benchmarks.workload.load import CPUS, SEED
from benchmarks.workload.node import node_name
from cpumodel.moments import DAY, MINUTE, rfc3339

_QUERY_MS, _FIT_MS = 100, 1000
_AS_QUICK = 1.2  # Medians of one query differ by about that much from run to run.
_OF_ONE_NODE = ("A node", "A node at a past moment", "A day of one node's usage")
_OF_THE_FLEET = (
    *("capacity/", "capacity/?per=group", "preflight/", "outliers/", "findings/", "incidents/"),
    *("events/?order=newest", "assignments/", "pools/"),
)


class _Asker:
    """Keeps each question's times, in milliseconds. An answer that lacks the `expected` part is an error."""

    def __init__(self, client: httpx.Client, size: Size) -> None:
        self.times: dict[str, list[float]] = defaultdict(list)
        self.rng = random.Random(SEED)
        self._client, self._longest_pause_seconds = client, size.sample_seconds / 100

    def ask(self, what: str, path: str, expected: str | None, body: object = None, **query: Any) -> None:
        # So that the questions do not fall in step with the dashboard's pauses.
        time.sleep(self.rng.uniform(0, self._longest_pause_seconds))
        began = time.perf_counter()
        reply = self._client.request("POST" if body else "GET", path, params=query or None, json=body)
        self.times[what].append(1000 * (time.perf_counter() - began))
        if not (reply.is_success and (expected is None or any(reply.json()[expected]))):
            raise RuntimeError(f"{reply.url} has no {expected or 'answer'}: {reply.text[:300]}")


def _client(url: str, token: str) -> httpx.Client:
    return httpx.Client(base_url=url, headers={"Authorization": f"Bearer {token}"}, timeout=1800, trust_env=False)


def measure_queries(url: str, token: str, past: Past, size: Size) -> list[Row]:
    with _client(url, token) as client:
        # Fits go last: so many in a row leave the writer behind, and the next questions would be timed against that.
        return [*_query_rows(_Asker(client, size), past, size), *_fit_rows(_Asker(client, size), size)]


def measure_fleet_lists(url: str, token: str, size: Size) -> list[Row]:
    with _client(url, token) as client:
        return list(_fleet_rows(_Asker(client, size), size))


def _query_rows(asker: _Asker, past: Past, size: Size) -> Iterator[Row]:
    pages = dict(_pages(size))
    for _ in range(2 if size.is_tiny else 60):
        for history in past:
            _ask_of_node(asker, history)
        for what, query in pages.items():
            asker.ask(what, "/api/v1/nodes/", "results", **query)
    long, short = ([asker.times[f"{what} {history.node}"] for what in _OF_ONE_NODE] for history in past)
    named = [(f"{what}, with {past.long.days:.3g} days", times) for what, times in zip(_OF_ONE_NODE, long, strict=True)]
    for what, times in (*named, *((what, asker.times[what]) for what in pages)):
        slow = percentile(times, 95)
        yield Row(what, f"p95 {slow:.0f} ms, median {statistics.median(times):.0f}", "p95 100 ms", slow <= _QUERY_MS)
    ratios = [statistics.median(old) / statistics.median(young) for old, young in zip(long, short, strict=True)]
    what = f"One node's queries with {past.long.days:.3g} days, against {past.short.days:.3g}"
    yield Row(what, spread(ratios, " times"), f"at most {_AS_QUICK} times", max(ratios) <= _AS_QUICK)


def _ask_of_node(asker: _Asker, history: History) -> None:
    present, moment, day = (f"{what} {history.node}" for what in _OF_ONE_NODE)
    path, rng = f"/api/v1/nodes/{history.node}/", asker.rng
    asker.ask(present, path, "containers")
    asker.ask(moment, path, "containers", at=rfc3339(rng.randrange(history.start + MINUTE, history.end)))
    earlier_end = rng.randint(min(history.start + DAY, history.end), history.end)
    period = rng.choice([{"from": "-24h"}, {"from": rfc3339(earlier_end - DAY), "to": rfc3339(earlier_end)}])
    asker.ask(day, f"{path}usage/", "mean", **period)


def _pages(size: Size) -> Iterator[tuple[str, dict[str, Any]]]:
    usual = {"manager": "kubelet", "severity": "none,info", "min_free": 16}
    yield "A page of nodes by label, manager, severity and free CPUs", {**usual, "selector": "pool=pool-3"}
    last = f"kubernetes.io/hostname={node_name(size.nodes - 1)}"
    yield "The same, where only the last node matches", {**usual, "selector": last}
    if not size.is_tiny:  # A tiny run is over before a finding opens.
        yield "A page of the nodes with a critical finding", {"severity": "critical"}


def _fit_rows(asker: _Asker, size: Size) -> Iterator[Row]:
    """No question is asked twice."""
    for cores in range(1, 2 if size.is_tiny else 6):
        asker.ask("Fit across the fleet, for a number of CPUs", "/api/v1/fit/", "nodes", {"cpus": 4 * cores})
        asker.ask("Fit across the fleet, for a manifest", "/api/v1/fit/", "nodes", {"manifest": _manifest(2 * cores)})
        nowhere = {"cpus": CPUS // 2 - 2 * (cores + 1)}
        asker.ask("Fit across the fleet, for almost a whole NUMA node", "/api/v1/fit/", "nodes", nowhere)
    for what, times in asker.times.items():
        yield Row(what, spread(times, " ms", 0), "1 s", max(times) <= _FIT_MS)


def _manifest(cpus: int) -> str:
    """An init container and two that run, so that the kubelet has three choices to make."""
    init, app, helper = (
        {"name": name, "resources": {"limits": {"cpu": number, "memory": "1Gi"}}}
        for name, number in (("setup", 2), ("app", cpus), ("helper", 2))
    )
    pod = {"nodeSelector": {"kubernetes.io/os": "linux"}, "initContainers": [init], "containers": [app, helper]}
    spec = {"replicas": 3, "template": {"spec": pod}}
    return json.dumps({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "du"}, "spec": spec})


def _fleet_rows(asker: _Asker, size: Size) -> Iterator[Row]:
    """These have no target, and some have nothing to list where all is well."""
    for _ in range(1 if size.is_tiny else 3):
        for path in _OF_THE_FLEET:
            asker.ask(path, f"/api/v1/{path}", None if size.is_tiny else "results")
        asker.ask("unchecked/", "/api/v1/unchecked/", None)
        asker.ask("/metrics", "/metrics", None)
    asker.ask("waste/", "/api/v1/waste/", "results")
    return (Row(f"GET {what}", spread(times, " ms", 0)) for what, times in asker.times.items())
