"""Every part of `make bench` runs, at a size at which its timings mean nothing."""

import shutil
import subprocess
import sys

import pytest

from benchmarks.__main__ import PARTS
from benchmarks.comparison import compared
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
