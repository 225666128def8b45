"""What the API says about one night on one node."""

from xml.etree import ElementTree

import pytest
from msgspec.structs import replace

from cpumodel.moments import SECOND, rfc3339
from cpumodel.report import Source
from dashboard.history.models import Assignment, Report
from tests.support.stories import MIDNIGHT, report

UPF, PG, WEB = "telco/upf/app", "db/pg/app", "shop/web/app"


def at(seconds):
    return rfc3339(MIDNIGHT + round(seconds * SECOND))


@pytest.fixture
def night(story):
    """upf holds 1,9 throughout. pg holds 4,12 from 60 s to 240 s, and drifts from 120 s to 180 s. No data 330-600 s."""
    story.now -= 1
    agent = story.agent(state=report({UPF: "1,9"}, [WEB]))

    def then(seconds, state):
        story.wait(seconds - (story.now + 1 - MIDNIGHT) / SECOND)
        agent.state(state)

    then(60, report({UPF: "1,9", PG: "4,12"}, [WEB], enforced={WEB: "0,2-8,10-15"}))
    then(67, report({UPF: "1,9", PG: "4,12"}, [WEB]))
    then(120, report({UPF: "1,9", PG: "4,12"}, [WEB], enforced={PG: "4"}))
    then(180, report({UPF: "1,9", PG: "4,12"}, [WEB]))
    then(240, report({UPF: "1,9"}, [WEB]))
    story.wait(60)
    agent.disconnect()
    story.wait(300)
    agent.usage(b"")
    agent.is_quiet = False
    story.wait(120)
    return agent


def spans(rows):
    return sorted((row["subject"], row["start"], row["end"]) for row in rows)


def test_who_had_a_cpu_at_a_moment(night, api):
    assert [row["subject"] for row in api.all("assignments/", node="edge-07", cpu=12, at=at(100))] == [PG]
    assert [row["subject"] for row in api.all("assignments/", node="edge-07", cpu=12, at=at(250))] == [WEB]
    assert api.all("assignments/", node="another", at=at(100)) == []


def test_intervals_begin_and_end_on_change_only(night, api):
    assert spans(api.all("assignments/", pod="pg", start="-1h")) == [
        (PG, at(60), at(120)),
        (PG, at(120), at(180)),
        (PG, at(180), at(240)),
    ]
    assert Report.objects.count() == 6


def test_a_period_includes_its_start_and_not_its_end(night, api):
    def count(start, end):
        return len(api.all("assignments/", namespace="db", start=at(start), end=at(end)))

    assert [count(0, 60), count(0, 60.001), count(239.999, 300), count(240, 300), count(60, 60)] == [0, 1, 1, 0, 1]


def test_a_shared_container_is_a_member_of_its_pool_through_lag_and_grants(night, api):
    first, second = sorted(api.all("assignments/", pod="web", start="-1h"), key=lambda row: row["start"])

    assert (first["start"], first["follows_pool"], first["declared"]) == (at(0), True, "0,2-8,10-15")
    assert api.all("assignments/", pod="web", at=at(100))[0]["enforced"] == "0,2-3,5-8,10-11,13-15"
    assert api.all("assignments/", pod="web", cpu=4, start=at(70), end=at(200)) == []
    assert second["end"] is None


def test_a_shared_containers_drift_gets_a_row_once_it_has_settled(story, api):
    story.agent(state=report(shared=[WEB], enforced={WEB: "0-7"}))
    story.wait(29)
    assert Assignment.objects.count() == 1

    story.wait(10)
    (row,) = api.all("assignments/")
    assert (row["follows_pool"], row["declared"], row["enforced"], row["start"]) == (False, "0-15", "0-7", at(30.001))


def test_a_gap_ends_intervals_and_is_an_answer_of_its_own(night, api):
    rows = sorted(api.all("assignments/", pod="upf", start="-1h"), key=lambda row: row["start"])
    assert [(r["start"], r["end"], r["ended_by_gap"]) for r in rows] == [(at(0), at(330), True), (at(600), None, False)]

    assert api.json("nodes/edge-07/", at=at(329))["observed_at"] == at(300)
    for route in ("nodes/edge-07/", "nodes/edge-07/svg/"):
        reply = api.get(route, at=at(330))
        assert (reply.status_code, reply.json()["code"], reply.json()["last_observed_at"]) == (404, "gap", at(300))
    (summary,) = api.all("nodes/", at=at(400))
    assert (summary["in_gap"], summary["capacity"], summary["map"], summary["severity"]) == (
        True,
        None,
        None,
        "warning",
    )
    assert api.all("pools/", at=at(400)) == api.all("nodes/", at=at(-1)) == []


def test_a_gap_shows_even_before_it_is_written(story, api):
    story.agent(state=report({UPF: "1,9"}))
    story.now += 100 * SECOND

    assert api.all("assignments/") == api.all("assignments/", at=at(50)) == []
    assert [(row["end"], row["ended_by_gap"]) for row in api.all("assignments/", start="-1h")] == [(at(30.001), True)]


def test_the_current_assignments_are_the_default(night, api):
    assert spans(api.all("assignments/")) == [(WEB, at(600), None), (UPF, at(600), None)]
    assert api.all("assignments/", at="2999-01-01") == api.all("assignments/")


def test_findings_are_given_as_they_were_recorded(night, api):
    def states(seconds):
        in_document = [f["state"] for f in api.json("nodes/edge-07/", at=at(seconds))["findings"]]
        assert in_document == [f["state"] for f in api.all("findings/", at=at(seconds))]
        return in_document

    assert [states(119), states(149), states(150), states(180)] == [[], ["pending"], ["open"], []]
    (drift,) = api.all("findings/", code="cpuset-drift")
    assert [drift[key] for key in ("since", "opened_at", "resolved_at", "state")] == [
        at(120),
        at(150),
        at(180),
        "resolved",
    ]


def test_finding_filters(night, api):
    def codes(**filters):
        return sorted(finding["code"] for finding in api.all("findings/", **filters))

    assert codes() == ["cpuset-drift", "node-silent"]
    assert codes(include_brief=True, end=at(100)) == ["cpuset-drift", "exclusive-overlap"]
    assert codes(severity="warning,info") == codes(start=at(180)) == ["node-silent"]
    assert codes(state="open") == codes(at="now") == codes(node="another") == []


def test_events_tell_every_change_in_order(night, api):
    events = api.all("events/", limit=3)

    assert [(event["at"], event["kind"]) for event in events] == [
        (at(0), "node-joined"),
        (at(60), "cpus-granted"),
        (at(60), "container-started"),
        (at(120), "cpuset-changed"),
        (at(150), "finding-opened"),
        (at(180), "cpuset-changed"),
        (at(180), "finding-resolved"),
        (at(240), "container-stopped"),
        (at(240), "cpus-released"),
        (at(330), "data-stopped"),
        (at(330), "finding-opened"),
        (at(600), "data-resumed"),
        (at(600), "finding-resolved"),
    ]
    assert api.all("events/", order="newest") == events[::-1]
    assert api.all("events/", at=at(60)) == events[:3]
    assert api.all("events/", cpu=4, kind="cpus-granted,cpus-released", pod="pg") == [events[1], events[8]]
    assert events[1]["message"] == "db/pg/app was granted CPUs 4,12."


def test_pools_and_pictures_of_the_past(night, api):
    (pool,) = api.all("pools/", role="exclusive", at=at(100))
    assert (pool["node"], pool["cpus"], pool["capacity"]["free"], pool["since"]) == ("edge-07", "1-7,9-15", 10, at(60))
    assert [pool["name"] for pool in api.all("pools/")] == ["allocatable", "default", "reserved"]

    reply = api.get("nodes/edge-07/svg/", at=at(100), headers={"Accept": "image/svg+xml"})
    assert reply["Content-Type"] == "image/svg+xml"
    assert PG in "".join(ElementTree.fromstring(reply.content).itertext())
    assert PG not in api.get("nodes/edge-07/svg/").text


def test_cpu_hours_leave_out_gaps_and_the_future(night, api):
    def seconds(**filters):
        return {row["namespace"]: round(row["cpu_hours"] * 3600, 1) for row in api.all("cpu-hours/", **filters)}

    assert seconds() == seconds(end="2999-01-01") == {"telco": 2 * (330 + 120), "db": 2 * 180}
    assert seconds(start=at(200), end=at(300), namespace="db") == {"db": 2 * 40}


def test_cpu_hours_count_a_reused_cpu_once(story, api):
    story.agent(state=report({PG: "5"}, finished={"db/pg/setup": "5,13"}))
    story.wait(36)

    assert api.all("cpu-hours/") == [{"namespace": "db", "workload": None, "simulated": False, "cpu_hours": 0.02}]


def test_a_grant_that_comes_before_its_name_is_told_and_counted_under_it(story, api):
    named = replace(report({PG: "4,12"}), sources=[Source("container-names", "ok"), Source("cgroups", "ok")])
    agent = story.agent(state=replace(report(), sources=named.sources))
    agent.state(replace(named, pods=[], pod_names={}))
    story.wait(18)
    agent.state(named)
    story.wait(17.999)

    assert [event["subject"] for event in api.all("events/", kind="cpus-granted")] == [PG]
    assert [(row["namespace"], row["cpu_hours"]) for row in api.all("cpu-hours/", namespace="db")] == [("db", 0.02)]


def test_node_filters_now_and_then(story, api):
    story.agent("idle", report())
    story.agent("sim", report({UPF: "1,9"}), simulated=True)
    busy = story.agent("busy", report({UPF: "1-7,9-15"}))
    story.wait(60)
    busy.state(report({UPF: "1-7,9-15"}, enforced={UPF: "1"}))
    story.wait(60)

    def names(**filters):
        return [node["name"] for node in api.all("nodes/", **filters)]

    assert (names(severity="critical"), names(severity="warning")) == (["busy"], [])
    assert (names(severity="critical", at=at(50)), names(severity="warning", at=at(50))) == ([], ["busy"])
    assert names(severity="none") == names(min_free=12) == names(min_free=1, at=at(50)) == ["idle", "sim"]
    assert names(name="sim, busy,bus") == ["busy", "sim"]
    assert names(max_free=0) == names(search="US") == ["busy"]
    assert (names(manager="kubelet"), names(manager="dra"), names(search="%")) == (["busy", "idle", "sim"], [], [])
    assert (names(simulated=True), names(simulated=False, max_free=13)) == (["sim"], ["busy"])
    assert api.all("nodes/", at=rfc3339(story.now - 1))[0]["findings"] == api.all("nodes/")[0]["findings"]
