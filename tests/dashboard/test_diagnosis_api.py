"""Verdicts, incidents, the preflight and the odd one out, over time."""

from msgspec.structs import replace

from cpumodel.cpuset import CpuSet
from cpumodel.kinds.nodes import NodeObject
from cpumodel.moments import rfc3339
from cpumodel.objects import ClusterObjects
from dashboard.history.objects import store_objects
from tests.support.stories import report, upf_pod

UPF, WEB = "telco/upf/app", "shop/web/app"
HEALTHY = report({UPF: "1,9"}, [WEB])
INVADED = report({UPF: "1,9"}, [WEB], {WEB: "0-15"})


def label(story, name, pods=(), **labels):
    story.now += 1
    store_objects(name, ClusterObjects(nodes=[NodeObject(name, labels)], pods=list(pods)), story.now)
    story.intake.tick(story.now)


def test_a_verdict_now_and_before(story, api):
    agent = story.agent(state=HEALTHY)
    story.wait(60)
    agent.state(INVADED)
    assert "usual for a few seconds" in api.json("pods/telco/upf/")["message"]
    story.wait(40)

    now, then = api.json("pods/telco/upf/"), api.json("pods/telco/upf/", at="-50s")

    assert [(one["pinned"], one["alone"]) for one in (then, now)] == [(True, True), (True, False)]
    assert now["message"] == "telco/upf is pinned to CPUs 1,9 but not alone: shop/web/app may also run on CPUs 1,9."
    assert now["changes"][-1]["message"].startswith("shop/web/app had its cpuset changed")
    assert then["changes"] == []
    assert api.get(now["findings"][0]["docs_url"]).status_code == 200


def test_a_pod_that_is_gone_says_when_it_can_be_seen(story, api):
    agent = story.agent(state=HEALTHY)
    story.wait(20)
    agent.state(report(shared=[WEB]))
    story.wait(20)

    gone = api.get("pods/telco/upf/")

    assert (gone.status_code, gone.json()["code"], gone.json()["node"]) == (404, "unknown-pod", "edge-07")
    assert api.json("pods/telco/upf/", at=gone.json()["last_observed_at"])["pinned"] is True
    assert [api.get(f"pods/{name}/").json()["last_observed_at"] for name in ("telco/nobody", "a/%00")] == [None, None]


def test_a_pod_that_left_a_silent_node_is_judged_where_it_runs(story, api):
    story.agent(state=HEALTHY).disconnect()
    story.wait(60)
    assert api.json("pods/telco/upf/")["in_gap"] is True
    assert api.get("pods/telco/upf/", at="-5s").json()["code"] == "gap"

    story.agent("edge-08", report({UPF: "2,10"}))

    assert [api.json("pods/telco/upf/", **where)["cpus"] for where in ({}, {"node": "edge-07"})] == ["2,10", "1,9"]


def test_an_incident_spans_nodes_and_says_what_changed_before(story, api):
    agents = {}
    for name, pod in (("a", "upf-0"), ("b", "upf-1")):
        agents[pod] = story.agent(name, report({f"telco/{pod}/app": "1,9"}))
        label(story, name, [replace(upf_pod(2, 2), name=pod, uid=f"uid-telco-{pod}")], zone=name)
    story.wait(700)
    began = story.now + 1
    for pod, agent in agents.items():
        agent.state(report({f"telco/{pod}/app": "1,9"}, enforced={f"telco/{pod}/app": "1"}))
    assert api.all("incidents/") == []
    story.wait(40)

    (incident,) = api.all("incidents/")

    assert (incident["workload"], incident["nodes"]) == ("telco/StatefulSet/upf", ["a", "b"])
    assert (incident["first_seen"], incident["last_seen"]) == (rfc3339(began), rfc3339(story.now))
    assert [(one["node"], one["kind"]) for one in incident["changes_before"]] == [("a", "cpuset-changed")]
    assert [one["nodes"] for one in api.all("incidents/", selector="zone=b")] == [["b"]]
    assert api.all("incidents/", code="pin-missing") == []

    for pod, agent in agents.items():
        agent.state(report({f"telco/{pod}/app": "1,9"}))
    story.wait(10)
    assert [
        [one["state"] for one in api.all("incidents/", **when)] for when in ({}, {"at": "-15s"}, {"start": "-1h"})
    ] == [
        [],
        ["open"],
        ["resolved"],
    ]


def test_a_silent_node_is_unchecked_and_never_safe(story, api):
    story.agent(state=HEALTHY).disconnect()
    story.wait(60)

    assert [one["reason"] for one in api.all("unchecked/", code="cpuset-drift")] == ["the node is silent"]
    assert [(one["restart"], one["reload"]) for one in api.all("preflight/")] == [("unknown", "unknown")]
    assert api.all("unchecked/", code="cpuset-drift", at="-50s") == []
    assert api.all("preflight/", at="-50s")[0]["restart"] == "safe"


def test_the_odd_one_out_follows_a_change(story, api):
    agents = [story.agent(name, HEALTHY) for name in "abcd"]
    for name in "abcd":
        label(story, name, pool="db" if name == "d" else "ran")
    story.wait(10)
    assert [one["odd"] for one in api.all("outliers/")] == [False, False, False, None]

    agents[1].state(replace(HEALTHY, kubelet_config=replace(HEALTHY.kubelet_config, reserved_cpus=CpuSet.parse("0"))))

    assert [(one["node"], one["group"]) for one in api.all("outliers/", odd=True)] == [("b", "ran")]
    assert api.all("outliers/", odd=True, at="-5s") == []
    assert [one["node"] for one in api.all("outliers/", selector="pool=db")] == ["d"]
    assert [one["values"] for one in api.json("nodes/a/compare/b/")["traits"] if one["differs"]] == [["0,8", "0"]]
