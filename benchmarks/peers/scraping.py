"""Prometheus's CPU time for each node sample. It has no rules and answers no queries."""

import json
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from prometheus_client.parser import text_string_to_metric_families

from benchmarks.peers.node import METRIC, Modes
from benchmarks.peers.programs import Program, running
from benchmarks.peers.targets import Targets, serving
from benchmarks.process_cost import cpu_seconds
from benchmarks.workload.load import SAMPLE_SECONDS
from tests.support.servers import wait_for

_WARM_UP_SCRAPES = 2  # The first one creates the series, and costs several times more.
_SERIES_OF_A_SCRAPE = 5  # `up` and `scrape_*`.
# node_exporter cannot leave modes out, so teams drop them as they arrive. Prometheus remembers what it has dropped.
_IDLE_ONLY = {"source_labels": ["__name__", "mode"], "regex": f"{METRIC};idle", "action": "keep"}


@dataclass(frozen=True)
class ScrapeCost:
    cpu_seconds_per_sample: list[float]  # One for each window.
    resident_bytes: int


def scrape_cost(
    modes: Modes, nodes: int, windows: int, window_seconds: float, interval_seconds: float = SAMPLE_SECONDS
) -> ScrapeCost:
    """Go collects garbage at least every two minutes, so the windows together should last that long."""
    with serving(nodes) as targets, scraping(targets, modes, interval_seconds) as prometheus:
        wait_for(lambda: min(targets.scrapes) >= _WARM_UP_SCRAPES, "the first scrapes", 60 + 3 * interval_seconds)
        costs = [_window(prometheus, targets, window_seconds) for _ in range(windows)]
        metrics = _own_metrics(prometheus)
        series = nodes * (len(targets.nodes[0].series(modes)) + _SERIES_OF_A_SCRAPE)
        if (held := metrics["prometheus_tsdb_head_series"]) != series:
            raise RuntimeError(f"Prometheus holds {held:.0f} series instead of {series}")
        if failed := prometheus.get("/api/v1/query?query=min_over_time(up[1h])==0").json()["data"]["result"]:
            raise RuntimeError(f"scrapes of {len(failed)} nodes failed: this machine cannot drive {nodes}")
        return ScrapeCost(costs, round(metrics["process_resident_memory_bytes"]))


@contextmanager
def scraping(targets: Targets, modes: Modes, interval_seconds: float) -> Iterator[Program]:
    job = {
        "job_name": "node",
        "scrape_interval": f"{round(1000 * interval_seconds)}ms",
        "metric_relabel_configs": [_IDLE_ONLY] if modes is Modes.IDLE else [],
        "static_configs": [
            {
                "targets": [f"127.0.0.1:{targets.server_port}"],
                "labels": {"instance": node.name, "__metrics_path__": f"/{node.number}"},
            }
            for node in targets.nodes
        ],
    }
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "prometheus.yml").write_text(json.dumps({"scrape_configs": [job]}))
        flags = (f"--config.file={folder}/prometheus.yml", f"--storage.tsdb.path={folder}/data")
        with running("prometheus", folder, "/-/ready", *flags) as prometheus:
            yield prometheus


def _window(prometheus: Program, targets: Targets, seconds: float) -> float:
    used, scrapes = cpu_seconds(prometheus.pid), sum(targets.scrapes)
    time.sleep(seconds)
    wait_for(lambda: sum(targets.scrapes) > scrapes, "a scrape")
    return (cpu_seconds(prometheus.pid) - used) / (sum(targets.scrapes) - scrapes)


def _own_metrics(prometheus: Program) -> dict[str, float]:
    families = text_string_to_metric_families(prometheus.get("/metrics").text)
    return {sample.name: sample.value for family in families for sample in family.samples}
