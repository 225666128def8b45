"""A real agent's CPU time and memory on a large node: `python -m benchmarks.agent_cost`."""

import statistics
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from benchmarks.figures import FULL, Row, Size, spread
from benchmarks.large_node.host import LARGE, SMALL, LargeHost
from benchmarks.process_cost import cpu_seconds, peak_memory_bytes
from benchmarks.workload.node import SECONDS_BETWEEN_CHANGES
from nodeagent.agent import SAMPLE_SECONDS, SAMPLES_PER_COUNTERS
from tests.support.hosts import alarms, by_subject
from tests.support.pod_resources import serving_pod_resources
from tests.support.servers import Server, wait_for

MOST_PERCENT = 0.5
MOST_MEGABYTES = 40
_QUIET_WINDOWS = 2


class _Run:
    """An agent that streams the host to a real dashboard."""

    def __init__(self, host: LargeHost, server: Server) -> None:
        self._host, self._server, self._began = host, server, time.monotonic()
        self.pid = server.start_agent(host.root, "node").popen.pid

    def window(self, seconds: float, changes: Sequence[Callable[[], None]] = ()) -> float:
        """The agent's CPU seconds, while the counters run and the changes come at even intervals."""
        used, began, steps = cpu_seconds(self.pid), time.monotonic(), 3 * SAMPLES_PER_COUNTERS
        due = {number * steps // len(changes): change for number, change in enumerate(changes)}
        for step in range(steps):
            if step in due:
                due[step]()
            self._host.count_up_to(round(time.monotonic() - self._began))
            time.sleep(max(0, began + seconds * (step + 1) / steps - time.monotonic()))
        return cpu_seconds(self.pid) - used

    def await_pods(self, pods: int) -> None:
        """A figure counts only if the agent has seen everything, and all of it is well."""

        def is_seen() -> bool:
            node = self._server.node("node")
            return bool(node) and sum(bool(c["affinity"]) for c in by_subject(node).values()) == pods

        wait_for(is_seen, f"the threads of {pods} pods", pause=0.5)
        node = self._server.node("node")
        unread = [source for source in node["sources"] if source["status"] != "ok" and source["name"] != "cluster"]
        if unread or alarms(node) or "pod-resources" not in (source["name"] for source in node["sources"]):
            raise RuntimeError(f"the agent did not read the node as it is: {node['sources']}, {alarms(node)}")


def measure(size: Size) -> list[Row]:
    """Each window is a minute, in which every kind of scan happens as often as it ever does."""
    scale = SMALL if size.is_tiny else LARGE
    seconds = size.window_seconds if size.is_tiny else SAMPLE_SECONDS * SAMPLES_PER_COUNTERS
    threads = scale.threads // scale.pods
    with tempfile.TemporaryDirectory() as folder:
        host, server = LargeHost(Path(folder, "host"), scale), Server(Path(folder))
        changes = [
            lambda: host.start_pod("bench/new-shared", False, threads),
            lambda: host.end_pod(f"bench/pod-{scale.pods - 1}"),
            lambda: host.start_pod("bench/new-pinned", True, threads),
            lambda: host.end_pod("bench/pod-0"),
        ]
        try:
            with serving_pod_resources(host.root, host.pod_resources):
                run = _Run(host, server.start())
                run.await_pods(scale.pods)
                run.window(seconds / 4)  # The first scans come close together.
                quiet = [run.window(seconds) for _ in range(_QUIET_WINDOWS)]
                each_change = max(0, run.window(seconds, changes) - statistics.mean(quiet)) / len(changes)
                run.await_pods(scale.pods)
                megabytes = peak_memory_bytes(run.pid) / 1e6
        finally:
            server.close()
    percents = [100 * used / seconds for used in quiet]
    changing = [percent + 100 * each_change / SECONDS_BETWEEN_CHANGES for percent in percents]
    agent = f"Agent, {len(host.topology.online)} CPUs, {scale.pods} containers, {scale.threads:,} threads"
    return [
        Row(
            f"{agent}: peak memory", f"{megabytes:.1f} MB", f"at most {MOST_MEGABYTES} MB", megabytes <= MOST_MEGABYTES
        ),
        _cpu_row(f"{agent}: CPU", percents),
        _cpu_row(f"The same with a pod change every {SECONDS_BETWEEN_CHANGES} s", changing),
        Row("The agent's CPU time for a pod change, half of them pinned", f"{1000 * each_change:.0f} ms"),
    ]


def _cpu_row(measure: str, percents: list[float]) -> Row:
    return Row(measure, spread(percents, "% of a core"), f"at most {MOST_PERCENT}%", max(percents) <= MOST_PERCENT)


if __name__ == "__main__":
    for row in measure(FULL):
        print(f"{row.measure}: {row.figure}")
