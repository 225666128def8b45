"""Keeps the targets working where atheris is not installed."""

import random

import pytest

from cpumodel import wire
from nodeagent.scanner import Scanner
from tests.fuzz.nodes import MemoryRoot, seed_nodes
from tests.fuzz.targets import TARGETS
from tests.support.needs import REPOSITORY


@pytest.mark.parametrize("name", TARGETS)
def test_a_target_runs_on_its_seeds_and_on_changed_ones(name):
    target, rng = TARGETS[name](), random.Random(0)
    seeds = rng.sample(target.seeds, min(10, len(target.seeds)))
    changed = [target.mutate(rng.choice(seeds), rng) for _ in range(20)]

    for data in (*seeds, *changed, b"", rng.randbytes(100)):
        target.run(data)

    assert len(set(changed) - set(seeds)) >= 10
    assert name in (REPOSITORY / "tests/fuzz/run").read_text()


def test_the_seeds_reach_every_reader():
    reports = [Scanner(MemoryRoot(node.files)).scan().report for node in seed_nodes()]

    assert [source for report in reports for source in report.sources if source.status == "error"] == []
    unread = [field for field in wire.NodeReport.__struct_fields__ if all(getattr(r, field) is None for r in reports)]
    assert unread == ["rates"]  # They take a second scan.
