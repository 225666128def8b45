import math

import pytest

from cpumodel.fit.trend import summed, trend_of
from cpumodel.moments import DAY, HOUR, MINUTE, to_moment

TIMES = range(0, 2 * DAY + 1, HOUR)


def test_a_steady_fall_is_dated():
    trend = trend_of(TIMES, [72 - hour for hour in range(49)])

    assert (trend.cpus_per_day, to_moment(trend.runs_out_at)) == (-24, 3 * DAY)


@pytest.mark.parametrize(
    ("free", "note"),
    [
        ([40] * 49, "has not changed"),
        ([40] * 24 + [8] * 25, "no steady trend"),
        ([round(20 + 15 * math.cos(hour / 24 * math.tau + 2)) for hour in range(49)], "no steady trend"),
        ([100] * 20 + [90, 80, 70, 60, 50, 40] + [30] * 23, "no steady trend"),
        (list(range(1, 50)), "growing"),
        ([1000 - hour for hour in range(49)], "too slowly"),
        ([None] * 40 + list(range(20, 11, -1)), "too little history"),
        ([*range(60, 12, -1), None], "unknown"),
        (list(range(48, -1, -1)), "No CPU is free"),
    ],
)
def test_no_date_where_the_history_does_not_support_one(free, note):
    trend = trend_of(TIMES, free)

    assert (trend.runs_out_at, note in trend.note) == (None, True)


def test_minutes_of_history_are_too_little():
    assert trend_of(range(0, 48 * MINUTE + 1, MINUTE), list(range(60, 11, -1))).runs_out_at is None


def test_one_silent_node_of_many_is_no_fall_and_many_are_a_gap():
    assert summed([[4, 4, 4]] * 9 + [[6, None, 5]], 3) == [42, 42, 41]
    assert summed([[4, 4, 4], [None, 6, 6]], 3) == [None, 10, 10]
