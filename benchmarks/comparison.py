"""What one node's sample costs CoreAtlas and Prometheus."""

import statistics
import time
from collections.abc import Sequence

from benchmarks import disk
from benchmarks.figures import Row, Size, spread
from benchmarks.peers.costs import measure_peers
from benchmarks.peers.node import Modes
from benchmarks.running import has_kept_up, say, under_load
from benchmarks.workload.load import SAMPLE_SECONDS
from benchmarks.workload.node import CONTAINERS
from cpumodel.moments import HOUR, SECOND
from nodeagent.agent import SAMPLES_PER_COUNTERS


def measure(size: Size) -> list[Row]:
    say("measuring Prometheus and node_exporter")
    peers = measure_peers(size)
    say("storing and rolling up samples")
    stored = disk.measure(size)
    _stay_within_an_hour(size)
    with under_load(size._replace(nodes=peers.nodes), has_pods=False) as run:
        run.window()  # The first minute has no chunks to write yet.
        windows = [run.window() for _ in range(size.windows)]
    our_ms = [1e3 * (w.cpu_seconds() / w.grown("samples") + stored.roll_up_cpu_seconds_per_sample) for w in windows]
    our_wire = [window.grown("wire_bytes") / window.grown("samples") for window in windows]
    their_ms = {modes: [1e3 * seconds for seconds in values] for modes, values in peers.cpu_seconds.items()}
    our_disk, at_size = [stored.bytes_per_sample], f"at {peers.nodes:,} nodes"
    is_valid = has_kept_up(windows)  # Work that is left undone would look cheap, and a new connection's bytes few.
    return [
        compared(f"Server CPU {at_size}, idle only", our_ms, their_ms[Modes.IDLE], " ms", 3),
        compared(f"Server CPU {at_size}, all modes", our_ms, their_ms[Modes.ALL], " ms", 10),
        compared("Disk, idle only", our_disk, peers.disk_bytes[Modes.IDLE], " B", 8),
        compared("Disk, all modes", our_disk, peers.disk_bytes[Modes.ALL], " B"),
        compared("On the wire, against a compressed scrape", our_wire, peers.wire_bytes, " B", 15),
        Row("The dashboard kept up meanwhile", "yes" if is_valid else "no", "yes", is_valid),
        *_upkeep_rows(stored, size),
    ]


def _stay_within_an_hour(size: Size) -> None:
    """The roll-up is measured apart and added to every window. One that met a real roll-up would count it twice."""
    left_seconds = -time.time() % (HOUR / SECOND)
    if not size.is_tiny and left_seconds < (size.windows + 2) * size.window_seconds:
        say(f"waiting {left_seconds:.0f} s for the next hour")
        time.sleep(left_seconds)


def _upkeep_rows(stored: disk.Stored, size: Size) -> list[Row]:
    """Prometheus is given no counters. And roll-ups run once an hour, so a run of minutes seldom meets them."""
    counters_seconds = stored.roll_up_cpu_seconds_per_reading * CONTAINERS / SAMPLES_PER_COUNTERS
    cores = (stored.roll_up_cpu_seconds_per_sample + counters_seconds) * size.nodes / SAMPLE_SECONDS
    return [
        Row("Disk for a reading of one container's counters", f"{stored.counters_bytes_per_reading:.1f} B"),
        Row(f"Roll-ups and retention of {size.nodes:,} nodes with counters, on average", f"{cores:.3f} cores"),
    ]


def compared(measure: str, ours: Sequence[float], theirs: Sequence[float], unit: str, times: int | None = None) -> Row:
    """The ratio of the medians, and those of the worst and the best pair of windows. The worst must meet the target."""
    digits = 0 if unit == " B" else 3
    worst, middle, best = (
        top / bottom
        for top, bottom in (
            (min(theirs), max(ours)),
            (statistics.median(theirs), statistics.median(ours)),
            (max(theirs), min(ours)),
        )
    )
    figure = (
        f"1/{middle:.1f} (1/{worst:.1f} to 1/{best:.1f}): "
        f"{spread(ours, unit, digits)} against {spread(theirs, unit, digits)}"
    )
    return Row(measure, figure) if times is None else Row(measure, figure, f"at most 1/{times}", worst >= times)
