import pytest

from dashboard.history.models import Overview
from dashboard.queries import outlines
from dashboard.queries.states import Stored
from tests.support.alerting import FULL, ROOMY


def answers(api):
    lists = [api.all(path) for path in ("capacity/", "preflight/", "outliers/", "unchecked/")]
    return api.post("fit/", cpus=4).json(), lists


@pytest.fixture(autouse=True)
def fleet(story):
    story.agent("full", FULL)
    story.agent("gone", ROOMY, simulated=True).disconnect()
    story.agent("changed", FULL).state(ROOMY)
    story.wait(60)


def test_questions_about_the_present_fleet_unpack_no_node(api, monkeypatch):
    monkeypatch.delattr(Stored, "explain")

    fit, (capacity, *_) = answers(api)

    assert [(node["name"], node["fits"], node["simulated"]) for node in fit["nodes"]] == [
        ("changed", True, False),
        ("gone", None, True),
        ("full", False, False),
    ]
    assert [(one["node"], one["free"]) for one in capacity] == [("changed", 12), ("full", 0), ("gone", None)]


def test_the_outlines_of_another_release_are_made_again(api):
    expected = answers(api)
    Overview.objects.update(outline=b"0.0.0\nof some other shape")

    assert answers(api) == expected


@pytest.mark.parametrize("per_read", [1, 2, 3])
def test_a_fleet_is_read_in_parts(api, monkeypatch, per_read):
    expected = answers(api)
    monkeypatch.setattr(outlines, "_PER_READ", per_read)

    assert answers(api) == expected
