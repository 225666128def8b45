import pytest

from cpumodel.quantity import parse_duration_seconds, parse_millicores


@pytest.mark.parametrize(
    ("text", "millicores"),
    [
        ("2", 2000),
        ("2.0", 2000),
        ("2000m", 2000),
        (".5", 500),
        ("0.1m", 1),
        ("1k", 10**6),
        ("5e-1", 500),
        ("1.1", 1100),
    ],
)
def test_quantities(text, millicores):
    assert parse_millicores(text) == millicores


@pytest.mark.parametrize("text", ["", "1K", "two", "-1", "1e999999999", "1 m"])
def test_bad_quantities(text):
    with pytest.raises(ValueError, match="not a CPU quantity"):
        parse_millicores(text)


def test_durations():
    assert [parse_duration_seconds(text) for text in ("10s", "1m30s", "500ms", "0")] == [10, 90, 0.5, 0]
    with pytest.raises(ValueError, match="not a duration"):
        parse_duration_seconds("10")
