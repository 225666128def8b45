import pytest
from hypothesis import given
from hypothesis import strategies as st

from cpumodel.moments import LAST_MOMENT, MINUTE, rfc3339
from cpumodel.times import parse_step_seconds, parse_time

THREE_FOURTEEN = 1_767_582_840_000
NOW = THREE_FOURTEEN + 90 * MINUTE


@pytest.mark.parametrize(
    "text",
    [
        *(
            "2026-01-05T03:14:00Z",
            "2026-01-05t03:14:00.0004z",
            "2026-01-05T04:14:00+01:00",
            "2026-01-05T04:14:00 01:00",
        ),
        *("2026-01-04T22:14:00-05:00", "2026-01-05 03:14", "2026-01-05T03:14:00.000000000Z"),
        *("1767582840", "1767582840.0", "-90m", "-1h30m", "-1.5h", "now-5400s", " -90m "),
    ],
)
def test_one_moment_in_every_form(text):
    assert parse_time(text, NOW) == THREE_FOURTEEN


def test_a_date_is_its_midnight_in_utc():
    assert (parse_time("2026-01-05", NOW), parse_time("now", NOW)) == (THREE_FOURTEEN - 194 * MINUTE, NOW)


@given(st.integers(0, LAST_MOMENT))
def test_a_time_from_the_api_reads_back_exactly(moment):
    assert parse_time(rfc3339(moment), NOW) == moment


@pytest.mark.parametrize(
    "text", ["", "1h", "-1", "-1y", "nan", "1e9", "2026-02-30", "1767582840000", "-9999w", "0001-01-01"]
)
def test_bad_times(text):
    with pytest.raises(ValueError, match="is not"):
        parse_time(text, NOW)


def test_steps():
    assert [parse_step_seconds(text) for text in ("60", "60.0", "5m", "1h30m")] == [60, 60, 300, 5400]
    for text in ("0", "0.5", "-60", "m", "9" * 15):
        with pytest.raises(ValueError, match="not a step"):
            parse_step_seconds(text)
