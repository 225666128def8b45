import csv
import io
import json

import pytest

from cpumodel.moments import MINUTE, rfc3339
from cpumodel.times import parse_time
from dashboard.history.objects import store_objects
from tests.support.hosts import container_id
from tests.support.manifests import cpus_in, node_object, objects_from, pod, rejected_pod
from tests.support.stories import configured, report

UPF = "telco/upf/app"
THREE_AND_THREE = configured(report({"a/a/app": "1-2,9", "b/b/app": "4-6,12-13"}), topology_policy="single-numa-node")


def add_node(story, name, state, *raw_objects, **labels):
    agent = story.agent(name, state)
    story.now += 1
    store_objects(name, objects_from([node_object(name, labels=labels), *raw_objects], name), story.now)
    story.intake.tick(story.now)
    return agent


@pytest.fixture
def fleet(story):
    agents = {
        "ran-1": add_node(story, "ran-1", THREE_AND_THREE, pool="ran"),
        "ran-2": add_node(story, "ran-2", report({UPF: "1,9"}), pool="ran"),
        "db-1": add_node(story, "db-1", report({"db/pg/app": "1-7,9-15"}), pool="db"),
    }
    story.wait(10)
    return agents


def outcomes(reply):
    return {node["name"]: node["reason"] or node["fits"] for node in reply.json()["nodes"]}


def test_a_viewer_asks_with_a_count_or_a_manifest(api, fleet):
    by_count, by_manifest = api.post("fit/", cpus=4), api.post("fit/", manifest=json.dumps(pod(4)), selector="pool=ran")

    assert outcomes(by_count) == {"ran-2": True, "ran-1": "TopologyAffinityError", "db-1": "UnexpectedAdmissionError"}
    assert outcomes(by_manifest) == {"ran-2": True, "ran-1": "TopologyAffinityError"}
    assert cpus_in(by_manifest.json()["nodes"][0]) == {"app": "2-3,10-11"}
    (move,) = api.post("fit/", cpus=4, node="ran-1").json()["advice"]["moves"]
    assert (move["pod"], move["to"], cpus_in(move)) == ("a", "ran-1", {"app": "7,14-15"})


def test_a_silent_node_is_unknown_and_the_past_is_answered_as_it_was(api, story, fleet):
    before = rfc3339(story.now)
    story.wait(1)
    fleet["db-1"].state(report())
    fleet["ran-2"].disconnect()
    story.wait(40)

    assert outcomes(api.post("fit/", cpus=8)) == {"db-1": True, "ran-2": None, "ran-1": "TopologyAffinityError"}
    assert list(outcomes(api.post(f"fit/?at={before}", cpus=8)).items())[:2] == [
        ("ran-2", True),
        ("db-1", "UnexpectedAdmissionError"),
    ]


@pytest.mark.parametrize(
    ("body", "field", "words"),
    [
        ({}, "cpus", "either"),
        ({"cpus": 2, "manifest": "x"}, "manifest", "either"),
        ({"cpus": 0}, "cpus", "greater than or equal to 1"),
        ({"cpus": 1.5}, "cpus", "integer"),
        ({"cpu": 2}, "cpu", "no such field"),
        ({"cpus": 2, "selector": "a==" * 2}, "selector", "not a requirement"),
        ({"cpus": 2, "selector": {"pool": "ran"}}, "selector", "text"),
        ({"manifest": json.dumps(pod("two"))}, "manifest", "spec.containers[0].resources.limits.cpu: 'two'"),
        ({"manifest": json.dumps([pod(2, name="a"), pod(2, name="b")])}, "workload", "Pod/a and Pod/b"),
    ],
)
def test_a_bad_question_names_its_field(api, body, field, words):
    reply = api.post("fit/", **body)

    assert (reply.status_code, words in reply.json()[field][0]) == (400, True)


def numbers(row):
    return [row[name] for name in ("nodes", "unknown_nodes", "total", "free", "free_cores", "largest_fit", "room")]


def test_capacity_per_node_pool_and_label(api, story, fleet):
    per_node = {row["node"]: numbers(row) for row in api.all("capacity/", size=2, limit=2)}
    (pool,) = api.all("capacity/", per="pool", node="ran-1", size=3)
    groups = {row["group"]: numbers(row) for row in api.all("capacity/", group_by="pool", size=4)}

    assert per_node == {
        "db-1": [1, 0, 14, 0, 0, 0, 0],
        "ran-1": [1, 0, 14, 6, 2, 3, 2],
        "ran-2": [1, 0, 14, 12, 6, 12, 6],
    }
    assert (pool["manager"], pool["pool"], pool["room"]) == ("kubelet", "allocatable", 2)
    assert groups == {"db": [1, 0, 14, 0, 0, 0, 0], "ran": [2, 0, 28, 18, 8, 12, 3]}

    fleet["ran-2"].disconnect()
    story.wait(40)
    table = api.get("capacity/", per="group", selector="pool=ran", format="csv").content.decode()
    (together,) = csv.DictReader(io.StringIO(table))
    assert [together[name] for name in ("nodes", "unknown_nodes", "free")] == ["2", "1", "6"]


def test_a_pool_that_fills_steadily_is_given_the_time_it_runs_out(api, story):
    agent, grants = story.agent(state=report()), {}
    for cpu in (1, 2, 3, 4, 5, 6, 7):
        story.wait(600)
        grants[f"a/pod-{cpu}/app"] = str(cpu)
        agent.state(report(grants))
    story.wait(300)

    (row,) = api.all("capacity/")
    trend = row["trend"]

    start, step = parse_time(trend["start"], 0), round(trend["step"] * 1000)
    asked = [api.json("nodes/edge-07/", at=rfc3339(start + n * step))["capacity"]["free"] for n in range(0, 49, 4)]
    assert trend["free"][::4] == asked
    assert (parse_time(trend["runs_out_at"], 0) - story.now) / MINUTE == pytest.approx(70, abs=4)
    assert api.all("capacity/", start="-30m")[0]["trend"]["runs_out_at"] is None


def loads(**percent_by_cpu):
    return bytes(percent_by_cpu.get(f"cpu{cpu}", 1) for cpu in range(16))


def waste_by_namespace(api, **query):
    fields = ("held", "idle", "stale", "stranded", "sufficient", "unjudged")
    rows = api.all("waste/", start="-4m", **query)
    return {row["namespace"]: [row[name] for name in fields] for row in rows}, rows


def test_idle_cpus_are_those_that_no_peak_needed(api, story):
    grants = {"idle/a/app": "1-2,9-10", "polling/b/app": "3,11", "bursty/c/app": "4-5,12-13"}
    agent = story.agent(state=report({**grants, "before/d/app": "6,14"}))
    agent.load = loads(cpu1=100, cpu2=30, cpu3=100, cpu11=100, cpu6=100, cpu14=100)
    story.wait(60)
    agent.state(report({**grants, "after/e/app": "6,14"}))
    agent.load = loads(cpu1=100, cpu3=100, cpu11=100, cpu4=90, cpu5=90, cpu12=90, cpu13=90)
    story.wait(10)
    agent.load = loads(cpu1=100, cpu3=100, cpu11=100)
    story.wait(160)
    agent.state(report({**grants, "after/e/app": "6,14", "new/f/app": "7,15"}))
    story.wait(20)

    found, rows = waste_by_namespace(api)

    assert found == {
        "idle": [4, 2, 0, 0, 2, 0],
        "after": [2, 1, 0, 0, 1, 0],
        "bursty": [4, 0, 0, 0, 4, 0],
        "polling": [2, 0, 0, 0, 2, 0],
        "new": [2, 0, 0, 0, 2, 2],
    }
    (grant,) = rows[0]["grants"]
    assert (grant["subject"], grant["sufficient"], grant["peak_used"]) == ("idle/a/app", 2, 1.32)
    assert list(waste_by_namespace(api, namespace="after")[0]) == ["after"]


def test_where_cores_are_granted_whole_a_polling_threads_idle_sibling_is_no_waste(api, story):
    whole = configured(report({"du/a/app": "1-2,9-10", "cu/b/app": "3-4,11-12"}), options={"full-pcpus-only": "true"})
    story.agent(state=whole).load = loads(cpu1=100, cpu2=100, cpu3=100)
    story.wait(240)

    assert waste_by_namespace(api)[0] == {"cu": [4, 2, 0, 0, 2, 0], "du": [4, 0, 0, 0, 4, 0]}


def test_an_admission_loop_names_the_nodes_that_fit_and_ends_by_itself(api, story, fleet):
    failed = [rejected_pod(f"upf-{n}", 4, rfc3339(story.now), node="ran-1") for n in range(3)]
    store_objects("ran-1", objects_from([node_object("ran-1"), *failed], "ran-1"), story.now + 1)
    story.wait(60)

    (loop,) = api.all("findings/", code="admission-loop")
    (on_node,) = (f for f in api.json("nodes/ran-1/")["findings"] if f["code"] == "admission-loop")
    assert (loop["state"], loop["remedy"]) == ("open", on_node["remedy"])
    assert loop["remedy"].startswith("It would now fit on ran-2. ")

    story.restart()
    story.wait(300)
    (ended,) = api.all("findings/", code="admission-loop")
    assert (ended["state"], ended["resolved_at"]) == ("resolved", loop["expires_at"])


def test_stale_and_stranded_cpus_by_workload(api, story):
    state = report({UPF: "5"}, finished={"telco/upf/setup": "5,13", "batch/gone/app": "2,10"})
    upf = pod(1, name="upf", nodeName="edge-07", initContainers=[{"name": "setup"}])
    owners = [{"kind": "StatefulSet", "name": "upf", "controller": True}]
    upf["metadata"] |= {"namespace": "telco", "uid": "uid-telco-upf", "ownerReferences": owners}
    upf["status"] = {"containerStatuses": [{"name": "app", "containerID": f"containerd://{container_id(UPF)}"}]}
    add_node(story, "edge-07", state, upf).load = loads(cpu5=100)
    story.wait(240)

    found, rows = waste_by_namespace(api)

    assert found == {"batch": [2, 0, 2, 0, 0, 0], "telco": [2, 0, 0, 1, 1, 0]}
    assert [(row["workload"], row["grants"][0]["cpus"]) for row in rows] == [(None, "2,10"), ("StatefulSet/upf", "13")]
    assert waste_by_namespace(api, group_by="namespace")[1][1]["workload"] is None
