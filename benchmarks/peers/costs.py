"""The peers' side of the comparison: `python -m benchmarks.peers.costs`."""

from typing import NamedTuple

from benchmarks.figures import FULL, TINY, Size, spread
from benchmarks.peers.disk import BLOCK_SAMPLES, disk_bytes_per_sample
from benchmarks.peers.node import Modes
from benchmarks.peers.scraping import scrape_cost
from benchmarks.peers.targets import cpu_seconds_per_scrape
from benchmarks.peers.wire import scrape_bytes

_MOST_NODES = 2000  # With all modes that is two million series.
_CORES_FOR_TARGETS = 0.12  # For their texts. With sockets and Prometheus it is seven times that, of two cores.
_STEADY_SAMPLES = 12  # Two minutes, in which Go collects garbage at least once.
_NODES_PER_BLOCK = {Modes.IDLE: 8, Modes.ALL: 2}


class PeerCosts(NamedTuple):
    """Each for one sample of one node, and measured several times. `resident_bytes` is for all `nodes`."""

    nodes: int
    cpu_seconds: dict[Modes, list[float]]
    resident_bytes: dict[Modes, int]
    disk_bytes: dict[Modes, list[float]]
    wire_bytes: list[int]


def measure_peers(size: Size) -> PeerCosts:
    drivable = int(round(_CORES_FOR_TARGETS * size.sample_seconds / cpu_seconds_per_scrape(), -1))
    nodes, rounds = min(size.nodes, _MOST_NODES, max(drivable, TINY.nodes)), range(size.windows)
    samples = size.samples_per_window if size.is_tiny else -(-_STEADY_SAMPLES // size.windows)
    scraped = {
        modes: scrape_cost(modes, nodes, size.windows, samples * size.sample_seconds, size.sample_seconds)
        for modes in Modes
    }
    return PeerCosts(
        nodes,
        cpu_seconds={modes: cost.cpu_seconds_per_sample for modes, cost in scraped.items()},
        resident_bytes={modes: cost.resident_bytes for modes, cost in scraped.items()},
        disk_bytes={modes: [_disk_bytes(modes, block, size) for block in rounds] for modes in Modes},
        wire_bytes=[scrape for node in rounds for scrape in scrape_bytes(node, size.samples_per_window)],
    )


def _disk_bytes(modes: Modes, block: int, size: Size) -> float:
    nodes, samples = (1, 10) if size.is_tiny else (_NODES_PER_BLOCK[modes], BLOCK_SAMPLES)
    return disk_bytes_per_sample(modes, range(block * nodes, (block + 1) * nodes), samples)


def main() -> None:
    costs = measure_peers(FULL)
    for modes in Modes:
        cpu, disk = (
            spread([1000 * s for s in costs.cpu_seconds[modes]], " ms"),
            spread(costs.disk_bytes[modes], " B", 0),
        )
        memory = f"{costs.resident_bytes[modes] / 1e6:,.0f} MB for {costs.nodes} nodes"
        print(f"Prometheus, {modes.value}: {cpu} of CPU and {disk} of disk a node sample; {memory}")
    print(f"A scrape of node_exporter: {spread(costs.wire_bytes, ' B', 0)}")


if __name__ == "__main__":
    main()
