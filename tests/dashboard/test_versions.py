"""Superseded reports are stored as differences, and every one still reads."""

import random

import pytest

from benchmarks.workload.node import Node as BigNode
from cpumodel.codec import to_msgpack
from cpumodel.moments import DAY, LAST_MOMENT
from dashboard.history.models import Node, Report
from dashboard.history.packing import is_difference
from dashboard.history.retention import expire_some
from dashboard.history.versions import REPORTS, report_in
from tests.support.stories import report


def report_of(at):
    return report(shared=[f"shop/web-{at}/app"])


def stored(times):
    node = Node.objects.create(name="node")
    for at in times:
        add(node, at, report_of(at))
    return node


def add(node, at, value):
    REPORTS.add(node.pk, at, to_msgpack(value), digest=b"", agent_version="", clock_offset_ms=0)


def assert_holds(node, times):
    rows = list(Report.objects.order_by("at"))
    assert [(row.at, row.until) for row in rows] == list(zip(times, [*times[1:], None], strict=True))
    assert [report_in(row) for row in rows] == [report_of(at) for at in times]
    assert list(REPORTS.since(node.pk, times[1])) == [(at, report_of(at)) for at in times[1:]]
    assert not is_difference(rows[-1].body)


@pytest.mark.parametrize("seed", range(3))
def test_versions_read_back_after_late_ones_and_removals(seed):
    rng = random.Random(seed)
    times = list(range(100, 900, 10))
    node = stored(times)
    for late in [5, *rng.sample(range(101, 890, 10), 4)]:
        add(node, late, report_of(late))
        times.append(late)
    removed = {*rng.sample(times, 4), 880, 890}
    assert REPORTS.remove(Report.objects.filter(at__in=removed))
    for at in range(900, 940):
        add(node, at, report_of(at))
        times.append(at)

    assert_holds(node, sorted(set(times) - removed))


def test_a_row_that_was_read_before_a_late_version_came_is_still_itself():
    node = stored([10, 20])
    row = Report.objects.get(at=10)
    add(node, 15, report_of(15))
    assert report_in(row) == report_of(10)

    Report.objects.filter(at=10).delete()
    with pytest.raises(Report.DoesNotExist):
        report_in(row)


def test_retention_keeps_the_version_that_was_valid_at_the_horizon(settings):
    settings.HISTORY_DAYS = 1
    node = stored([10, 20, 30, 40, 50])
    Node.objects.update(heard_at=LAST_MOMENT)
    while expire_some(DAY + 35):
        pass

    assert_holds(node, [30, 40, 50])


def test_a_pod_change_on_a_large_node_takes_under_a_tenth_of_its_report():
    big, node = BigNode(0), Node.objects.create(name="node")
    for at in range(8):
        list(big.change())
        add(node, at, big.report())

    *superseded, newest = (len(row.body) for row in Report.objects.order_by("at"))
    assert sum(superseded) / len(superseded) < newest / 10
