"""Prometheus's disk for each node sample, in a compacted block: chunks and index, and no write-ahead log."""

import json
import subprocess
import tempfile
from pathlib import Path
from typing import TextIO

from benchmarks.peers.node import METRIC, CountingNode, Modes
from benchmarks.peers.programs import installed
from benchmarks.workload.load import SAMPLE_SECONDS

BLOCK_SAMPLES = 2 * 3600 // SAMPLE_SECONDS
_START_SECONDS = 1_767_225_600  # A block begins here.


def disk_bytes_per_sample(modes: Modes, nodes: range, samples: int = BLOCK_SAMPLES) -> float:
    """promtool writes the block, with the server's own code. No scrape is late, and `up` and its like are left out."""
    with tempfile.TemporaryDirectory() as name:
        source, blocks = Path(name, "samples.txt"), Path(name, "blocks")
        with source.open("w") as file:
            lines = sum(_write_node(file, CountingNode(number), modes, samples) for number in nodes)
            file.write("# EOF\n")
        command = [installed("promtool"), "tsdb", "create-blocks-from", "openmetrics", "--quiet", source, blocks]
        subprocess.run(command, check=True)
        (block,) = (meta.parent for meta in blocks.glob("*/meta.json"))
        if (stored := json.loads((block / "meta.json").read_text())["stats"]["numSamples"]) != lines:
            raise RuntimeError(f"the block holds {stored} of {lines} values")
        return sum(file.stat().st_size for file in (block / "index", *block.glob("chunks/*"))) / (len(nodes) * samples)


def _write_node(file: TextIO, node: CountingNode, modes: Modes, samples: int) -> int:
    """Returns the number of values."""
    start, lines = f'{METRIC}{{instance="{node.name}",job="node",', 0
    for sample in range(samples):
        node.advance()
        at, series = _START_SECONDS + SAMPLE_SECONDS * sample, node.series(modes)
        file.write("".join([f"{start}{labels}}} {value} {at}\n" for labels, value in series]))
        lines += len(series)
    return lines
