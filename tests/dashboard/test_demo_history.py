from cpumodel.moments import MINUTE
from cpumodel.simulation.fleet import build_fleet
from dashboard.history.demo import seed_history
from dashboard.history.models import Report
from dashboard.usage.roll_up import roll_up_one


def test_the_demo_starts_with_a_day_behind_it(story, api):
    story.now += 754 * MINUTE + 321
    fleet = {node.fault: node for node in build_fleet(30, seed=0)}
    for fault in (None, "drift", "silent"):
        seed_history(fleet[fault], story.now)
    while roll_up_one(story.now):
        pass

    assert [node["simulated"] for node in api.all("nodes/", at="-23h")] == [True] * 3
    assert {(f["node"], f["state"]) for f in api.all("findings/") if f["opened_at"]} == {(fleet["drift"].name, "open")}
    assert api.all("findings/", at="-4h", state="open") == []
    assert any(row["end"] for row in api.all("assignments/", exclusive=True, start="-1d"))
    assert None not in api.json(f"nodes/{fleet[None].name}/usage/", start="-1d")["mean"]
    assert None not in api.json(f"nodes/{fleet[None].name}/usage/", end="-10s")["mean"]
    assert len(api.json(f"nodes/{fleet['silent'].name}/usage/", start="-1d")["gaps"]) == 1

    reports = Report.objects.count()
    seed_history(fleet["drift"], story.now)
    assert Report.objects.count() == reports
