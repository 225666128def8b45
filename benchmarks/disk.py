"""What samples and counters take on disk once they are rolled up, and what rolling them up costs."""

import subprocess
import sys
import tempfile
from typing import NamedTuple

import msgspec

from benchmarks.figures import Size
from tests.support.needs import REPOSITORY
from tests.support.servers import clean_environment

_NODES, _HOURS = 16, 6


class Stored(NamedTuple):
    """A reading is that of one container."""

    bytes_per_sample: float
    counters_bytes_per_reading: float
    roll_up_cpu_seconds_per_sample: float
    roll_up_cpu_seconds_per_reading: float


class Written(NamedTuple):
    samples: int
    readings: int
    stored_bytes: int
    upkeep_cpu_seconds: float


def measure(size: Size) -> Stored:
    """The counters' share is the difference between a store with them and one without."""
    nodes, hours = (2, 1) if size.is_tiny else (_NODES, _HOURS)
    usage, both = (_write(nodes, hours, kinds) for kinds in ("usage", "both"))
    return Stored(
        usage.stored_bytes / usage.samples,
        (both.stored_bytes - usage.stored_bytes) / both.readings,
        usage.upkeep_cpu_seconds / usage.samples,
        (both.upkeep_cpu_seconds - usage.upkeep_cpu_seconds) / both.readings,
    )


def _write(nodes: int, hours: int, kinds: str) -> Written:
    """In a process of its own, since Django can be set up for one store only."""
    with tempfile.TemporaryDirectory(prefix="coreatlas-bench-") as folder:
        command = [sys.executable, "-m", "benchmarks.disk_writer", str(nodes), str(hours), kinds]
        output = subprocess.check_output(command, env=clean_environment(COREATLAS_DATA_DIR=folder), cwd=REPOSITORY)
    return msgspec.json.decode(output, type=Written)
