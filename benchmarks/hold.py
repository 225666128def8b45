"""Holds a dashboard under the benchmark's load, to be profiled or looked at: `python -m benchmarks.hold`."""

import argparse

from benchmarks.figures import FULL
from benchmarks.running import say, under_load
from benchmarks.stack import EMBEDDED


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nodes", type=int, default=500)
    parser.add_argument("--minutes", type=int, default=2)
    parser.add_argument("--replicas", type=int, default=EMBEDDED, help="on PostgreSQL and Redis; default: embedded")
    parser.add_argument("--samples-only", action="store_true", help="no pods, counters or watcher")
    options = parser.parse_args()
    with under_load(FULL._replace(nodes=options.nodes), options.replicas, not options.samples_only) as run:
        say(f"sign in at {run.stack.webs[0].link}; the store and the logs are in {run.stack.folder}")
        for _ in range(options.minutes):
            run.window()


if __name__ == "__main__":
    main()
