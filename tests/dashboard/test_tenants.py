"""A viewer who is limited to namespaces learns of other tenants only which CPUs they have taken."""

import base64
import json
import re

import pytest
from django.db import OperationalError, connection
from msgspec.structs import replace

from cpumodel.cpuset import CpuSet
from cpumodel.facts.host import HostProcesses, HostTask
from cpumodel.moments import rfc3339
from cpumodel.report import Source
from cpumodel.simulation.fleet import build_fleet
from cpumodel.simulation.node import SimulatedNode
from dashboard.history.models import Assignment, WatchStatus
from dashboard.history.objects import store_objects
from dashboard.live.news import News
from dashboard.live.subscriptions import OfFleet, OfMap, OfNode
from tests.dashboard.conftest import Api
from tests.support.feeds import Feed
from tests.support.manifests import node_object, objects_from, rejected_pod
from tests.support.routes import API_ROUTES
from tests.support.stories import TOPOLOGY, report

MARK = "zq0"
UPF, RIVAL, SHARER = "telco/upf/app", f"{MARK}bank/{MARK}ledger/{MARK}db", f"{MARK}shop/{MARK}web/{MARK}nginx"
OTHERS = "other tenants"


@pytest.fixture
def tenant(client):
    return Api(client, namespaces=["telco"])


def play_demo(story, monkeypatch, own):
    """One node of each manager and of each fault. Every workload outside `own` has the mark in its names."""
    add = SimulatedNode._add

    def add_marked(node, workload, *rest):
        if workload.namespace not in own:
            workload = workload._replace(namespace=MARK + workload.namespace, name=MARK + workload.name)
        return add(node, workload, *rest)

    monkeypatch.setattr(SimulatedNode, "_add", add_marked)
    fleet = {(node.fault or node.name.split("-")[1]): node for node in build_fleet(49, seed=0)}.values()
    agents = {node: story.agent(node.name, simulated=True) for node in fleet}
    for _ in range(2):
        for node, agent in agents.items():
            store_objects(node.name, node.objects(), story.now)
            agent.state(node.report())
            agent.counters(node.counters())
            agent.load = node.usage()
            node.advance(400)
            node.reconcile()
        for _ in range(4):
            WatchStatus.objects.update_or_create(pk=1, defaults={"current_at": story.now})
            story.wait(10)
    return [node.name for node in fleet]


def everything(api, nodes, pods):
    """The text of each reply, by route."""
    lists = ("nodes/", "assignments/", "pools/", "capacity/", "waste/", "findings/", "incidents/", "events/")
    paths = {route: [f"{route}?{query}" for query in ("", "at=-35s", "format=csv")] for route in lists}
    for route in ("assignments/", "findings/", "incidents/"):
        paths[route].append(f"{route}?from=0&format=csv")
    paths["capacity/"].append("capacity/?per=pool")
    paths["cpu-hours/"] = ["cpu-hours/?group_by=workload", "cpu-hours/?format=csv"]
    paths["nodes/<str:name>/"] = [f"nodes/{name}/{query}" for name in nodes for query in ("", "?at=-35s")]
    for part in ("svg", "usage", "container-usage"):
        paths[f"nodes/<str:name>/{part}/"] = [f"nodes/{name}/{part}/" for name in nodes[::3]]
    paths["nodes/<str:name>/compare/<str:other>/"] = [f"nodes/{nodes[0]}/compare/{nodes[-1]}/"]
    paths["pods/<str:namespace>/<str:name>/"] = [f"pods/{pod}/" for pod in pods]
    paths["search/"] = [f"search/?q={text}&limit=50" for text in (MARK, "/", "e")]
    replies = {route: [api.get(path) for path in some] for route, some in paths.items()}
    replies["fit/"] = [api.post("fit/", cpus=cpus, node=name) for name in nodes[:3] for cpus in (2, 24)]
    assert {reply.status_code for some in replies.values() for reply in some} == {200}
    return {route: "\n".join(reply.content.decode() for reply in some) for route, some in replies.items()}


def test_nothing_of_another_tenant_shows_in_the_demo(story, client, api, operator, monkeypatch):
    # It takes seconds, so each database has one side of the tenants.
    own = ["ran", "cache", "edge"] if connection.vendor == "sqlite" else ["core5g", "db", "shop", "trading"]
    nodes, tenant = play_demo(story, monkeypatch, own), Api(client, namespaces=own)
    opened = api.all("findings/", state="open")
    operator.post("acceptances/", findings=[f["id"] for f in opened[::2]], reason=f"{MARK} knows", expires_at="1d")
    others = [row for row in api.all("assignments/", start=0, limit=1000) if row["namespace"] not in own]
    ids = {text[:12] for row in others for text in (row["pod_uid"], row["id"]) if text}
    secret = re.compile("|".join([MARK, "ptp4l", *ids, *["ran/du"] * ("ran" not in own)]))
    pods = {pod for node in tenant.all("nodes/") for pod in node["pods"][:1]}

    seen = everything(tenant, nodes, sorted(pods))
    the_map = OfMap(detail=frozenset(nodes), levels=True, search=("/",))
    feed = Feed(monkeypatch)
    live = json.dumps([feed.follow(one, own).frames() for one in (OfFleet(), the_map, *map(OfNode, nodes))])

    assert {
        route: secret.findall(text)[:3] for route, text in {**seen, "live": live}.items() if secret.search(text)
    } == {}
    open_to_it = {route for route, methods in API_ROUTES.items() if any("limited" in who for who in methods.values())}
    assert open_to_it == {f"api/v1/{route}" for route in (*seen, "session/", "schema/", "docs/")}
    assert len({finding["code"] for finding in opened}) >= 12
    assert len({manager["name"] for node in tenant.all("nodes/") for manager in node["managers"]}) == 6
    assert tenant.all("assignments/", start=0) == [
        row for row in api.all("assignments/", start=0, limit=1000) if row["namespace"] in own
    ]
    assert {f["id"] for f in tenant.all("findings/", state="open")} >= {
        f["id"] for f in opened if any(subject.split("/")[0] in own for subject in f["subjects"])
    }


@pytest.fixture
def invaded(story):
    """Another tenant's container has drifted onto the tenant's CPU 1, and a host task is on its CPU 9."""
    state = report({UPF: "1,9", RIVAL: "2,10", f"{MARK}bank/{MARK}risk/app": "3"}, [SHARER], {RIVAL: "1-2,10"})
    host = HostProcesses(TOPOLOGY.online, [HostTask(4711, f"{MARK}daemon", CpuSet.parse("9"), True)])
    sources = [*state.sources, Source("pod-resources", "error", f"cannot read {RIVAL}")]
    story.agent(state=replace(state, host=host, sources=sources)).load = bytes(range(10, 26))
    story.wait(120)


def test_the_others_are_one_stand_in(invaded, tenant):
    node = tenant.json("nodes/edge-07/")
    own, others = node["containers"]

    assert (own["subject"], own["enforced"]) == (UPF, "1,9")
    assert {name: value for name, value in others.items() if value is not None} == {
        "subject": OTHERS,
        "pod_uid": "",
        "exclusive": True,
        "declared": "2-3,10",
        "owned": "2-3,10",
    }
    assert node["capacity"]["free_cpus"] == "4-7,11-15"
    assert {"name": "pod-resources", "status": "error", "detail": ""} in node["sources"]


def test_a_tenant_learns_that_it_is_not_alone_but_not_who_is_there(invaded, api, tenant):
    verdict = tenant.json("pods/telco/upf/")
    overlap = next(finding for finding in verdict["findings"] if finding["code"] == "exclusive-overlap")

    assert (verdict["pinned"], verdict["alone"]) == (True, False)
    assert verdict["message"] == (
        "telco/upf is pinned to CPUs 1,9 but not alone: other tenants and a host task may also run on CPUs 1,9."
    )
    assert (overlap["subjects"], overlap["cpus"], overlap["severity"]) == ([UPF, OTHERS], "1", "critical")
    assert [one["subject"] for one in verdict["neighbours"] if one["shares"] == "cpu"] == [OTHERS]
    whole, seen = (everything(one, ["edge-07"], ["telco/upf"]) for one in (api, tenant))
    assert sum(MARK in text for text in whole.values()) >= 10
    assert [route for route, text in seen.items() if MARK in text or re.search(r"\b4711\b", text)] == []


def test_a_fault_of_its_own_is_told_in_full_and_another_tenants_not_at_all(story, api, tenant):
    story.agent("mine", report({UPF: "1,9"}, enforced={UPF: "1"}))
    story.agent("theirs", report({RIVAL: "1,9"}, enforced={RIVAL: "1"}))
    story.wait(60)

    (finding,) = tenant.all("findings/")
    assert finding == {**api.all("findings/", node="mine")[0], "key": finding["id"]}
    assert [incident["nodes"] for incident in tenant.all("incidents/")] == [["mine"]]
    for at in ({}, {"at": "-5s"}):
        assert [node["severity"] for node in tenant.all("nodes/", **at)] == ["critical", None]
        assert [node["name"] for node in tenant.all("nodes/", severity="critical", **at)] == ["mine"]
        assert [node["name"] for node in tenant.all("nodes/", severity="none", **at)] == ["theirs"]


def test_a_right_guess_is_answered_like_a_wrong_one(invaded, tenant):
    for path in (
        "pods/{namespace}/{pod}/",
        "pods/telco/{pod}/",
        "search/?q={namespace}",
        "search/?q={pod}",
        "search/?q={namespace}/{pod}",
        "assignments/?namespace={namespace}",
        "assignments/?pod={pod}&from=0",
        "events/?namespace={namespace}&pod={pod}",
        "waste/?namespace={namespace}",
        "cpu-hours/?namespace={namespace}",
        "nodes/edge-07/container-usage/?pod={pod}",
    ):
        right = tenant.get(path.format(namespace=f"{MARK}bank", pod=f"{MARK}ledger"))
        wrong = tenant.get(path.format(namespace="nowhere", pod="nothing"))

        assert (right.status_code, right.content) == (wrong.status_code, wrong.content), path


def test_a_cpu_filter_finds_nothing_of_the_others(invaded, api, tenant):
    for path in ("assignments/", "events/"):
        assert (bool(api.all(path, cpu=3)), tenant.all(path, cpu=3)) == (True, [])


def test_the_load_of_a_cpu_is_hidden_for_as_long_as_another_tenant_holds_it(story, tenant):
    agent = story.agent(state=report({UPF: "1,9", RIVAL: "2,10"}))
    agent.load = bytes(range(10, 26))
    story.wait(110)
    agent.state(report({UPF: "1,9"}))
    story.wait(190)

    usage = tenant.json("nodes/edge-07/usage/", start="-5m", step="1m")

    for figure in ("mean", "peak"):
        assert [row[:4] for row in usage[figure][:4]] == [[10, 11, None, 13]] * 2 + [[10, 11, 12, 13]] * 2


def test_the_live_feed_hides_that_load_too(invaded, story, monkeypatch):
    feed = Feed(monkeypatch)
    feed.publish(News(usage={"edge-07": (story.now, bytes(range(10, 26)))}))
    the_map = OfMap(detail=frozenset({"edge-07"}), levels=True)

    for subscription in (OfFleet(), OfNode("edge-07"), the_map):
        [frame] = feed.follow(subscription, ["telco"]).frames()
        percent = base64.b64decode(frame["usage"]["edge-07"]["percent"])
        assert [cpu for cpu, load in enumerate(percent) if load != cpu + 10] == [2, 3, 10]
        assert {percent[cpu] for cpu in (2, 3, 10)} == {255}
    assert frame["levels"] == {"edge-07": "11--111111-22222"}
    story.agents[0].disconnect()
    story.wait(600)
    assert [list(feed.follow(OfFleet(), own).frames()[0]["usage"]) for own in (None, ["telco"])] == [["edge-07"], []]


def test_in_an_outage_the_feed_goes_on_without_the_load(story, monkeypatch):
    def fail(*_):
        raise OperationalError("the server is gone")

    feed = Feed(monkeypatch)
    viewer = feed.follow(OfFleet(), ["telco"])
    viewer.frames()
    monkeypatch.setattr(Assignment.objects, "filter", fail)
    feed.publish(News(usage={"edge-07": (story.now, bytes(16))}))

    assert [frame["usage"] for frame in viewer.frames()] == [{}]


def test_fit_advises_moving_only_its_own_pods(story, client, api, tenant):
    story.agent("a", report({RIVAL: "1-2,9-10"}))
    story.agent("b", report({UPF: "1-5,9-13"}))

    def moved(viewer):
        return [move["pod"] for move in viewer.post("fit/", cpus=12).json()["advice"]["moves"]]

    assert (moved(api), moved(tenant), moved(Api(client, namespaces=["idle"]))) == ([f"{MARK}ledger"], ["upf"], [])


@pytest.mark.parametrize("namespaces", [[], ["tel"], ["kubelet"], ["edge-07"]], ids=str)
def test_a_viewer_without_pods_sees_only_the_machines(invaded, client, namespaces):
    viewer = Api(client, namespaces=namespaces)

    assert [(c["subject"], c["owned"]) for c in viewer.json("nodes/edge-07/")["containers"]] == [(OTHERS, "1-3,9-10")]
    assert [viewer.all(path) for path in ("assignments/", "findings/", "waste/", "cpu-hours/")] == [[]] * 4
    assert viewer.json("nodes/edge-07/usage/", start="-2m", step="1m")["mean"][0][:5] == [10, None, None, None, 14]


def test_a_tenant_sees_its_own_workload_being_rejected(story, tenant):
    story.agent("ran-1", report())
    failed = [rejected_pod(f"upf-{n}", 4, rfc3339(story.now), node="ran-1") for n in range(3)]
    store_objects("ran-1", objects_from([node_object("ran-1"), *failed], "ran-1"), story.now + 1)
    story.wait(60)

    (loop,) = tenant.all("findings/", code="admission-loop")
    assert loop["subjects"] == ["telco/Workload/upf"]
