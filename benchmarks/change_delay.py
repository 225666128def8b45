"""How long a change on a node takes to reach the API, and the agent's memory: `python -m benchmarks.change_delay`."""

import argparse
import random
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.memory import print_peak_memory
from tests.support.hosts import Host, by_subject
from tests.support.servers import Server, wait_for


def delay_seconds(change: Callable[[], object], arrived: Callable[[], object]) -> float:
    time.sleep(random.uniform(0.3, 1.3))  # Out of step with the agent's own timers.
    change()
    changed = time.monotonic()
    wait_for(arrived)
    return time.monotonic() - changed


def measure(server: Server, host: Host, rounds: int) -> dict[str, list[float]]:
    def container(subject: str) -> dict[str, object]:
        return by_subject(server.node("node")).get(subject, {})

    def one_round(number: int) -> dict[str, float]:
        new, cpus = f"bench/new-{number}/app", str(2 + number % 2)
        return {
            "new cgroup": delay_seconds(lambda: host.start(new), lambda: container(new).get("running")),
            "replaced checkpoint": delay_seconds(
                lambda: host.grant("bench/pinned/app", cpus, reconcile=False),
                lambda: container("bench/pinned/app")["declared"] == cpus,
            ),
            "rewritten cpuset": delay_seconds(
                lambda: host.set_cpuset("bench/pinned/app", cpus),
                lambda: container("bench/pinned/app")["enforced"] == cpus,
            ),
        }

    results = [one_round(number) for number in range(rounds)]
    return {kind: [result[kind] for result in results] for kind in results[0]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--containers", type=int, default=110)
    parser.add_argument("--rounds", type=int, default=20)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        host = Host(Path(folder) / "host")
        host.start("bench/pinned/app", "1")
        for number in range(options.containers - 1):
            host.start(f"bench/shared-{number}/app")
        server = Server(Path(folder)).start()
        try:
            agent = server.start_agent(host.root, "node")
            wait_for(lambda: server.node("node"))
            for kind, delays in measure(server, host, options.rounds).items():
                print(f"{kind}: median {statistics.median(delays):.2f} s, worst {max(delays):.2f} s")
            print_peak_memory(agent.popen.pid)
        finally:
            server.close()


if __name__ == "__main__":
    main()
