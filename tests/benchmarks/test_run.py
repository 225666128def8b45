"""Every part of `make bench` runs, at a size at which its timings mean nothing."""

import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest

from benchmarks.__main__ import PARTS
from benchmarks.comparison import compared
from benchmarks.generator.fleet import Tally
from benchmarks.probes.viewers import expect_news
from benchmarks.running import Reading, Window, has_kept_up
from tests.support.needs import REPOSITORY, require
from tests.support.servers import clean_environment

NO_LOSS = "| Samples lost, through a cut and a crash | 0 of "
# What each part must print, and the programs that it needs.
EXPECTED = {
    "compare": ("| On the wire, against a compressed scrape | 1/", ["prometheus", "prometheus-node-exporter"]),
    "agent": ("peak memory | ", []),
    "embedded": (NO_LOSS, []),
    "production": (NO_LOSS, ["redis-server"]),
    "browser": ("| Script bundle, compressed | ", ["chromium"]),
    "soak": ("| Connections dropped | 0 |", []),
}


@pytest.mark.parametrize("part", PARTS)
def test_a_part_runs_at_a_tiny_size(part, request):
    row, programs = EXPECTED[part]
    for program in programs:
        require(shutil.which(program), program)
    if part == "production":
        request.getfixturevalue("postgresql")  # Only to be skipped where it is missing.

    arguments = [sys.executable, "-m", "benchmarks", "--tiny", part]
    result = subprocess.run(arguments, cwd=REPOSITORY, env=clean_environment(), capture_output=True, text=True)

    assert result.returncode == 0, result.stderr
    assert row in result.stdout


def test_a_ratio_is_met_only_if_its_worst_pair_of_windows_is():
    row = compared("Disk", [10, 20, 40], [100, 200, 300], " B", times=3)

    assert row.figure == "1/10.0 (1/2.5 to 1/30.0): 20 B (10 to 40) against 200 B (100 to 300)"
    assert row.is_met is False


@pytest.mark.parametrize(("connections", "wait", "expected"), [(10, 70, True), (11, 70, False), (10, 200, False)])
def test_a_dashboard_that_drops_agents_or_stores_late_has_not_kept_up(connections, wait, expected):
    first, last = Tally(0, 0, 0, 10, 0, 0, 0), Tally(60, 60, 0, connections, 0, wait, 0)

    assert has_kept_up([Window(Reading(first, {}), Reading(last, {}))]) is expected


def test_heartbeats_alone_do_not_pass_for_a_working_feed():
    with pytest.raises(RuntimeError, match="nothing but heartbeats"):
        expect_news(SimpleNamespace(recv=lambda timeout: '{"type": "heartbeat"}'), seconds=0)
