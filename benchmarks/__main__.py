"""Measures CoreAtlas and its peers, and prints a table for each part. Exits with 1 if a target is missed."""

import argparse
import os
import platform
import sys
from collections.abc import Callable, Iterator

import psutil

from benchmarks import agent_cost, browser, comparison, soak, sustained
from benchmarks.figures import FULL, TINY, Row, Size, spread
from coreatlas.open_files import raise_open_file_limit

Table = tuple[str, list[Row]]

_SOAK_NODES, _SOAK_MINUTES = 1000, 60


def _compare(size: Size) -> Iterator[Table]:
    yield "One node's sample, against Prometheus", comparison.measure(size)


def _agent(size: Size) -> Iterator[Table]:
    yield "The agent", agent_cost.measure(size)


def _embedded(size: Size) -> Iterator[Table]:
    large = sustained.measure(size)
    yield f"Embedded, {size.nodes:,} nodes", large.rows
    if not size.is_tiny:
        yield "Growth", _growth_rows(size, large, sustained.measure_cost(size._replace(nodes=size.nodes // 10)))


def _growth_rows(size: Size, large: sustained.Sustained, small: sustained.Sustained) -> list[Row]:
    span = f"from {size.nodes // 10:,} to {size.nodes:,} nodes"
    cpu, memory = max(large.cores) / min(small.cores), large.memory_bytes / small.memory_bytes
    return [
        Row(f"CPU {span}", f"{cpu:.1f} times, from {spread(small.cores, ' cores')}", "at most 10", cpu <= 10),
        Row(
            f"Memory {span}", f"{memory:.1f} times, from {small.memory_bytes / 1e6:.0f} MB", "at most 10", memory <= 10
        ),
    ]


def _production(size: Size) -> Iterator[Table]:
    for replicas in (2,) if size.is_tiny else (1, 2):
        result = sustained.measure(size, replicas)
        shares = [
            Row(
                f"Of that, {name}",
                spread([window.cpu_seconds(name) / window.seconds for window in result.windows], " cores")
                + f", {cost.memory_bytes / 1e6:,.0f} MB",
            )
            for name, cost in result.windows[-1].last.costs.items()
        ]
        yield f"Production, {size.nodes:,} nodes, replicas: {replicas}", [*result.rows[:3], *shares, *result.rows[3:]]


def _soak(size: Size) -> Iterator[Table]:
    size = size._replace(windows=3) if size.is_tiny else size._replace(nodes=_SOAK_NODES, windows=_SOAK_MINUTES)
    yield f"Soak, {size.nodes:,} nodes", soak.measure(size)


def _browser(size: Size) -> Iterator[Table]:
    yield f"The browser, {size.nodes:,} nodes", browser.measure(size)


PARTS: dict[str, Callable[[Size], Iterator[Table]]] = {
    "compare": _compare,
    "agent": _agent,
    "embedded": _embedded,
    "production": _production,
    "browser": _browser,
    "soak": _soak,
}
_USUAL_PARTS = ("compare", "agent", "embedded", "production")


def print_table(title: str, rows: list[Row]) -> None:
    print(f"\n## {title}\n\n| Measure | Figure | Target | |\n| --- | --- | --- | --- |")
    for row in rows:
        verdict = {True: "met", False: "MISSED", None: ""}[row.is_met]
        print(f"| {row.measure} | {row.figure} | {row.target} | {verdict} |", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(prog="make bench ARGS=", description=__doc__)
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; default: {' '.join(_USUAL_PARTS)}"
    )
    parser.add_argument("--nodes", type=int, default=FULL.nodes, help="the targets are meant for the default")
    parser.add_argument("--tiny", action="store_true", help="only show that it runs; no target counts")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {', '.join(sorted(unknown))}; choose from {', '.join(PARTS)}")
    if options.nodes < 10 * TINY.nodes:
        parser.error(f"--nodes must be at least {10 * TINY.nodes}")
    raise_open_file_limit()
    size, is_missed = TINY if options.tiny else FULL._replace(nodes=options.nodes), False
    gigabytes = psutil.virtual_memory().total / 1e9
    python = f"Python {platform.python_version()} from {sys.base_prefix}"
    print(f"{os.cpu_count()} cores, {gigabytes:.0f} GB, {python}. All nodes are simulated.")
    for name in options.parts or _USUAL_PARTS:
        for title, rows in PARTS[name](size):
            print_table(title, [row.only_if(not size.is_tiny) for row in rows])
            is_missed |= any(row.is_met is False for row in rows)
    return int(is_missed and not size.is_tiny)


if __name__ == "__main__":
    sys.exit(main())
