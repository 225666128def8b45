"""The peers are given the same load as CoreAtlas, in their own formats."""

import shutil
from itertools import islice

import pytest

from benchmarks.peers import node as counting
from benchmarks.peers.node import CountingNode, Modes
from benchmarks.peers.scraping import scraping
from benchmarks.peers.targets import serving
from benchmarks.peers.wire import REQUEST_HEADERS, scrape_bytes
from benchmarks.workload.load import CPUS, SAMPLE_SECONDS, samples
from nodeagent.readers.cpu_times import busy_percent, parse_cpu_times
from tests.support.needs import require
from tests.support.servers import wait_for


def test_an_agent_would_read_the_workloads_samples_from_the_peers_counters():
    node = CountingNode(3)
    for expected in islice(samples(3), 1, 6):
        before = parse_cpu_times(node.proc_stat())
        node.advance()

        assert busy_percent(before, parse_cpu_times(node.proc_stat())) == expected


def test_idle_only_is_one_series_a_cpu():
    assert [len(CountingNode(0).series(modes)) for modes in (Modes.IDLE, Modes.ALL)] == [CPUS, 8 * CPUS]


def test_a_stand_in_whose_text_is_not_the_exporters_is_refused(monkeypatch):
    require(shutil.which("prometheus-node-exporter"), "node_exporter")
    assert 4000 < scrape_bytes(0, 1)[0] < 12_000

    monkeypatch.setattr(counting, "_seconds", lambda ticks: str(ticks / 100))
    with pytest.raises(RuntimeError, match="prints these counters differently"):
        scrape_bytes(0, 1)


def test_the_counted_request_has_the_headers_that_prometheus_sends():
    require(shutil.which("prometheus"), "Prometheus")
    with serving(1) as targets, scraping(targets, Modes.IDLE, SAMPLE_SECONDS / 10):
        sent = wait_for(lambda: targets.last_headers)

    assert sent.keys() == REQUEST_HEADERS.keys()
    assert sent["Accept-Encoding"] == "gzip"
