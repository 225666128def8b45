"""Cluster objects beside the agents' reports, over time."""

import pytest

from cpumodel import wire
from cpumodel.kinds.nodes import NodeObject
from cpumodel.kinds.pod_containers import PodContainer
from cpumodel.kinds.pods import PodObject
from cpumodel.kinds.rejections import Rejection
from cpumodel.moments import SECOND, rfc3339
from cpumodel.objects import ClusterObjects
from dashboard.history.models import WatchStatus
from dashboard.history.objects import store_objects
from tests.support.stories import MIDNIGHT, report, upf_pod

UPF = "telco/upf/app"
PINNED = report({UPF: "1,9"})


def objects(name="edge-07", labels=None, pods=(), rejections=()):
    return ClusterObjects(nodes=[NodeObject(name, labels or {})], pods=list(pods), rejections=list(rejections))


@pytest.fixture
def watch(story):
    def store(new, name="edge-07"):
        story.now += 1
        store_objects(name, new, story.now)
        story.intake.tick(story.now)

    return store


def watched_wait(story, seconds):
    for _ in range(seconds // 10):
        WatchStatus.objects.update_or_create(pk=1, defaults={"current_at": story.now})
        story.wait(10)


def test_objects_reach_the_document_and_the_past_keeps_its_own(story, api, watch):
    story.agent(state=PINNED)
    watch(objects(pods=[upf_pod(2, 2)]))
    story.wait(60)
    watch(objects(pods=[upf_pod(3, 2, "Infeasible")]))
    story.wait(40)

    now, then = api.json("nodes/edge-07/"), api.json("nodes/edge-07/", at="-60s")

    assert [(d["containers"][0]["asked"], [f["code"] for f in d["findings"]]) for d in (then, now)] == [
        (2, []),
        (3, ["resize-stuck"]),
    ]
    assert [row["asked"] for row in api.all("assignments/", workload="StatefulSet/upf", start=0)] == [3, 2]
    assert api.all("nodes/")[0]["severity"] == "warning"


def test_a_late_backlog_joins_the_objects_of_its_own_time(story, api, watch):
    agent = story.agent()
    watch(objects(pods=[upf_pod(2, 2)]))
    story.now += 20 * SECOND
    watch(objects(pods=[upf_pod(4, 4)]))
    story.now += 100 * SECOND

    agent.send(wire.State(1, MIDNIGHT + 5 * SECOND, PINNED), wire.Usage(2, MIDNIGHT + 30 * SECOND, b""))

    assert [(row["asked"], row["start"]) for row in api.all("assignments/", start=0)] == [
        (4, rfc3339(MIDNIGHT + 20 * SECOND + 2)),
        (2, rfc3339(MIDNIGHT + 5 * SECOND)),
    ]


def test_each_resize_is_an_event_with_the_cpus_gained_and_lost(story, api, watch):
    agent = story.agent(state=PINNED)
    watch(objects(pods=[upf_pod(2, 2)]))
    agent.state(report({UPF: "1-2,10"}))
    watch(objects(pods=[upf_pod(3, 3)]))
    watch(objects(pods=[upf_pod(4, 4)]))

    assert [(e["gained"], e["lost"], e["message"].removeprefix(UPF)) for e in api.all("events/", kind="resized")] == [
        ("2,10", "9", " was resized to 3 CPUs and gained CPUs 2,10 and lost CPU 9."),
        ("", "", " was resized to 4 CPUs and kept CPUs 1-2,10."),
    ]


def test_a_rejection_is_an_event_and_no_finding(story, api, watch):
    story.agent(state=PINNED)
    watch(objects())
    watch(objects(rejections=[Rejection("edge-07", "db", "pg", "u", "SMTAlignmentError", "3 is odd", None)]))

    (event,) = api.all("events/", kind="pod-rejected", pod="pg")
    assert ("SMTAlignmentError" in event["message"], api.all("findings/")) == (True, [])


def test_a_pod_that_has_not_started_is_found_on_the_node_that_is_named(story, api, watch):
    container = PodContainer("app", state="waiting", waiting_reason="ImagePullBackOff", asked_millicores=500)
    story.agent(state=PINNED)
    watch(objects(pods=[PodObject("shop", "web", "u", "u", "edge-07", "Pod/web", containers=[container])]))

    assert "ImagePullBackOff" in api.get("pods/shop/web/", node="edge-07").text
    assert api.get("pods/shop/typo/", node="edge-07").status_code == 404


def test_a_node_without_an_agent_shows_what_the_api_knows_and_is_never_silent(story, api, watch):
    container = PodContainer("app", id="c", state="running", asked_millicores=1500)
    watch(
        objects(
            pods=[PodObject("shop", "web", "u", "u", "edge-07", "Pod/web", qos="Burstable", containers=[container])]
        )
    )
    watched_wait(story, 60)

    (summary,), document = api.all("nodes/"), api.json("nodes/edge-07/")
    assert (summary["has_agent"], summary["in_gap"], document["topology"]) == (False, False, None)
    assert [(c["subject"], c["asked"], c["enforced"]) for c in document["containers"]] == [("shop/web/app", 1.5, None)]

    story.wait(120)
    assert (api.all("findings/"), api.all("nodes/")[0]["in_gap"]) == ([], True)

    story.agent(state=PINNED)
    assert api.all("nodes/")[0]["has_agent"]


def test_an_agents_first_backlog_replaces_the_word_that_there_was_no_agent(story, api, watch):
    watch(objects())
    watched_wait(story, 10)

    story.agent().send(wire.State(1, MIDNIGHT + 5 * SECOND, PINNED))

    assert [(row["pod"], row["end"]) for row in api.all("assignments/", start=0)] == [("upf", None)]
    assert api.all("nodes/")[0]["has_agent"]


@pytest.mark.parametrize("silent_first", [False, True])
def test_a_deleted_node_keeps_its_last_state_and_history_and_is_not_silent(story, api, watch, silent_first):
    agent = story.agent(state=report({UPF: "1-7,9-15"}))
    watch(objects(pods=[upf_pod(14, 14)]))
    story.wait(60)
    agent.disconnect()
    story.wait(60 if silent_first else 1)
    watch(ClusterObjects(nodes=[], pods=[], is_deleted=True))
    story.wait(120)

    assert api.all("nodes/") == api.all("nodes/", at="-1s") == api.all("findings/", state="open") == []
    assert [node["deleted"] for node in api.all("nodes/", include_deleted=True)] == [True]
    assert api.json("nodes/edge-07/")["capacity"]["free"] == 0
    assert [f["code"] for f in api.all("nodes/", at=rfc3339(MIDNIGHT + 50 * SECOND))[0]["findings"]] == [
        "pool-exhausted"
    ]
    assert len(api.all("findings/", code="node-silent")) == silent_first


@pytest.mark.parametrize("is_deleted", [True, False])
def test_a_node_stops_an_hour_after_running_out_of_cpus(story, api, watch, is_deleted):
    agent = story.agent(state=report({UPF: "1-7,9-15"}))
    watch(objects(pods=[upf_pod(14, 14)]))
    story.wait(3600)
    agent.disconnect()
    if is_deleted:
        watch(ClusterObjects(nodes=[], pods=[], is_deleted=True))
    story.wait(120)

    assert api.json("nodes/edge-07/")["capacity"]["free"] == 0
    assert {one["subject"] for one in api.all("assignments/", node="edge-07", start=rfc3339(MIDNIGHT))} == {UPF}
    assert [f["code"] for f in api.all("findings/")] == ["node-silent"] * (not is_deleted) + ["pool-exhausted"]


def test_a_node_that_returns_without_its_agent_is_silent_again(story, api, watch):
    story.agent(state=PINNED).disconnect()
    story.wait(60)
    watch(ClusterObjects(is_deleted=True))
    story.wait(60)
    watch(objects())
    story.wait(30)
    assert api.all("findings/", state="open") == []

    story.wait(1)
    assert [finding["state"] for finding in api.all("findings/", code="node-silent")] == ["open", "resolved"]


def test_a_late_report_between_two_unjoined_versions_loses_neither(story, api):
    agent = story.agent(state=PINNED)
    story.wait(20)
    store_objects("edge-07", ClusterObjects(is_deleted=True), MIDNIGHT + 5 * SECOND)
    store_objects("edge-07", objects(), MIDNIGHT + 15 * SECOND)

    agent.send(wire.State(9, MIDNIGHT + 12 * SECOND, report()))
    story.wait(1)

    assert len(api.all("events/", kind="node-deleted")) == 1


def test_without_a_watcher_objects_become_unknown_and_resolve_nothing(story, api, watch):
    story.agent(state=PINNED)
    watch(objects(pods=[upf_pod(4, 4)]))
    watched_wait(story, 40)
    story.wait(100)

    document = api.json("nodes/edge-07/")

    assert [(f["code"], f["state"]) for f in document["findings"]] == [("pin-missing", "open")]
    assert (document["containers"][0]["asked"], document["sources"][-1]["status"]) == (None, "absent")


@pytest.mark.parametrize(
    ("selector", "expected"),
    [
        ("pool=ran", "a"),
        ("pool==RAN", "c"),
        ("pool!=ran", "bc"),
        ("pool in (ran, ran.2)", "ab"),
        ("pool notin (ran),zone", "b"),
        ("!zone", "ac"),
        ("zone=", "b"),
        ("pool=ra", ""),
        ("ool=ran", ""),
    ],
)
def test_label_selectors(story, api, watch, selector, expected):
    for name, labels in {"a": {"pool": "ran"}, "b": {"pool": "ran.2", "zone": ""}, "c": {"pool": "RAN"}}.items():
        story.agent(name, PINNED)
        watch(objects(name, labels), name)
    story.agent("unlabelled", PINNED)

    assert "".join(node["name"] for node in api.all("nodes/", selector=selector)) == expected
    assert "".join(row["node"] for row in api.all("assignments/", selector=selector)) == expected


def test_a_selector_sees_the_labels_of_its_moment_and_a_bad_one_is_named(story, api, watch):
    story.agent(state=PINNED)
    watch(objects(labels={"pool": "old"}))
    story.wait(20)
    watch(objects(labels={"pool": "new"}))

    assert [len(api.all("nodes/", selector="pool=old", **when)) for when in ({}, {"at": "-10s"})] == [0, 1]
    assert list(api.get("pools/", selector="pool=a b").json()) == ["selector"]


def test_showback_by_workload_counts_a_grant_from_before_its_pod_was_known(story, api, watch):
    story.agent(state=PINNED)
    story.wait(18)
    watch(objects(labels={"pool": "ran"}, pods=[upf_pod(2, 2)]))
    story.wait(17.999)

    assert api.all("cpu-hours/", group_by="workload", selector="pool=ran") == [
        {"namespace": "telco", "workload": "StatefulSet/upf", "simulated": False, "cpu_hours": 0.02}
    ]
