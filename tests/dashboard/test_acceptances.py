"""Accepting a finding, and every place that must then stop drawing attention to it."""

import pytest
from msgspec.structs import replace

from cpumodel import wire
from cpumodel.acceptance import Fault, InForce
from cpumodel.moments import SECOND, rfc3339
from dashboard.api.examples import ACCEPTANCE, FINDING
from tests.support.stories import MIDNIGHT, report

UPF = "telco/upf/app"
HEALTHY, DRIFTING = report({UPF: "1,9"}), report({UPF: "1,9"}, enforced={UPF: "1"})


@pytest.fixture
def agent(story):
    agent = story.agent(state=HEALTHY)
    story.wait(20)
    agent.state(DRIFTING)
    story.wait(40)
    return agent


@pytest.fixture
def accept(agent, operator):
    def post(**changes):
        ids = [finding["id"] for finding in operator.all("findings/", node="edge-07", state="open")]
        return operator.post(
            "acceptances/", **{"findings": ids, "reason": "<b>Known</b>", "expires_at": "2m"} | changes
        )

    return post


def is_accepted(api, **when):
    """Each route's answer, which must all agree."""
    (summary,), (incident,) = api.all("nodes/", **when), api.all("incidents/", **when)
    holders = (summary, incident, api.json("nodes/edge-07/", **when), api.json("pods/telco/upf/", **when))
    answers = {
        *(finding["acceptance"] is not None for holder in holders for finding in holder["findings"]),
        summary["severity"] is None,
        incident["state"] == "accepted",
        not api.all("nodes/", severity="critical", **when),
        bool(api.all("findings/", accepted=True, **when)),
        not api.all("findings/", accepted=False, state="open", **when),
        bool(api.all("acceptances/", **when)),
    }
    assert len(answers) == 1
    return answers.pop()


def test_a_finding_is_accepted_until_the_expiry_and_the_past_stays_as_it_was(story, api, accept):
    before = rfc3339(story.now - SECOND)
    acceptance = accept().json()
    story.wait(110)
    assert is_accepted(api)
    assert (acceptance["reason"], acceptance["accepted_by"]) == ("<b>Known</b>", "token operator")
    assert 'coreatlas_accepted_findings{simulated="false"} 1.0' in api.get("/metrics").text
    assert "cpuset-drift" not in api.get("/metrics").text

    story.wait(10)

    assert not is_accepted(api)
    assert [is_accepted(api, at=at) for at in (before, "-60s")] == [False, True]
    assert "cpuset-drift" in api.get("/metrics").text


def test_withdrawing_brings_it_back_and_keeps_the_record(story, api, operator, accept):
    route = f"acceptances/{accept().json()['id']}/"
    story.wait(10)

    assert [client.delete(route).status_code for client in (api, operator, operator)] == [403, 204, 204]

    assert not is_accepted(api)
    assert is_accepted(api, at="-5s")
    assert [one["withdrawn_by"] for one in api.all("acceptances/", include_ended=True)] == ["token operator"]
    assert ",edge-07,false,cpuset-drift" in api.get("acceptances/", include_ended=True, format="csv").text
    assert operator.delete(f"acceptances/{10**30}/").status_code == 404


def test_a_viewer_cannot_accept(api, agent):
    ids = [finding["id"] for finding in api.all("findings/")]

    assert api.post("acceptances/", findings=ids, reason="Known.", expires_at="1h").status_code == 403
    assert not is_accepted(api)


def test_it_survives_a_late_backlog_that_gives_the_finding_another_id(story, api, agent, accept):
    accept()
    (before,) = api.all("findings/")

    agent.send(wire.State(99, MIDNIGHT + 5 * SECOND, DRIFTING))

    (after,) = api.all("findings/")
    assert after["id"] != before["id"]
    assert is_accepted(api)


def test_it_covers_the_same_fault_when_it_recurs_and_no_other_nodes(story, api, agent, accept):
    accept()
    agent.state(HEALTHY)
    story.wait(10)
    agent.state(DRIFTING)
    story.agent("edge-08", DRIFTING)
    story.wait(40)

    assert {one["node"]: one["acceptance"] is not None for one in api.all("findings/", state="open")} == {
        "edge-07": True,
        "edge-08": False,
    }
    assert [one["state"] for one in api.all("incidents/")] == ["open"]


def test_it_does_not_cover_a_fault_that_has_become_more_severe():
    accepted = InForce([(Fault(FINDING.node, False, FINDING.code, FINDING.key, "warning"), ACCEPTANCE)])

    covered = [
        accepted.covering(FINDING.node, replace(FINDING, severity=one)) for one in ("info", "warning", "critical")
    ]

    assert covered == [ACCEPTANCE, ACCEPTANCE, None]


def test_bad_input_is_named_and_accepts_nothing(api, accept):
    (finding,) = api.all("findings/")
    bad = {
        "findings": [[], finding["id"], [finding["id"], "0" * 28], ["\0"], [7], None],
        "reason": ["", "  ", "x" * 1001, "a\0b", None],
        "expires_at": ["", "soon", "-1h", "2001-01-01", "400d", "0s", "+d", None, []],
        "node": ["edge-07"],
    }
    for field, values in bad.items():
        for value in values:
            reply = accept(**{field: value})
            assert (reply.status_code, list(reply.json())) == (400, [field]), value

    assert not is_accepted(api)
