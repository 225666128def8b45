"""The benchmark's work is what docs/performance.md says that it is, and its checks can fail."""

from datetime import UTC, datetime
from itertools import islice, pairwise

import pytest

from benchmarks.figures import percentile, spread
from benchmarks.probes.backlog import is_mean_of
from benchmarks.workload.load import samples
from benchmarks.workload.node import Node
from cpumodel.assemble import build_document


def document_of(node):
    return build_document(node.name, datetime.now(UTC), node.report(), node.counters(), objects=node.objects())


@pytest.mark.parametrize("number", [0, 1, 4999])
def test_a_quarter_of_the_cpus_stay_near_100_and_the_rest_move_by_10_or_more(number):
    by_cpu = list(zip(*islice(samples(number), 50), strict=True))
    polling = [series for series in by_cpu if min(series) >= 98]
    moving = [series for series in by_cpu if all(abs(after - before) >= 10 for before, after in pairwise(series))]

    assert (len(polling), len(moving)) == (32, 96)
    assert max(map(max, by_cpu)) == 100


def test_the_load_repeats_for_a_node_and_differs_between_nodes():
    assert next(samples(3)) == next(samples(3)) != next(samples(4))


def test_a_node_keeps_50_healthy_containers_through_its_changes():
    node = Node(0)
    first = document_of(node)
    for _ in range(100):
        list(node.change())
    last = document_of(node)

    for document in (first, last):
        assert (len(document.containers), document.capacity.held) == (50, 32)
        assert [finding.code for finding in document.findings if finding.severity != "info"] == []
        assert document.unchecked == []
    assert len({c.pod for c in last.containers} - {c.pod for c in first.containers}) > 25


def test_one_node_in_a_hundred_has_drifted():
    assert "cpuset-drift" in {finding.code for finding in document_of(Node(107)).findings}


@pytest.mark.parametrize(
    ("mean", "is_kept"),
    [
        pytest.param([15, 99.5], True, id="both-stored"),
        pytest.param([10, 100], False, id="second-lost"),
        pytest.param(None, False, id="both-lost"),
    ],
)
def test_a_lost_sample_is_noticed(mean, is_kept):
    assert is_mean_of(mean, [bytes([10, 100]), bytes([20, 99])]) is is_kept


def test_figures_show_their_spread_and_their_tail():
    assert spread([3, 1, 2], " s", 0) == "2 s (1 to 3)"
    assert [percentile(range(1, 201), percent) for percent in (50, 99)] == [100, 198]
