"""What each condition fires for, and what it must not. The preview asks the same code as an evaluation."""

import pytest
from msgspec.structs import replace

from cpumodel.cpuset import CpuSet
from cpumodel.kinds.nodes import NodeObject
from cpumodel.moments import HOUR, MINUTE
from cpumodel.objects import ClusterObjects
from cpumodel.report import Checkpoint
from dashboard.alerts.conditions.exhaustion import free_at
from dashboard.alerts.conditions.fleet import Fleet
from dashboard.history.objects import store_objects
from dashboard.queries.free_history import FreeHistory
from tests.support.alerting import DRIFTING, EXHAUSTED, FULL, ROOMY, with_free
from tests.support.stories import configured, report


def labelled(story, name, state, **labels):
    agent = story.agent(name, state)
    store_objects(name, ClusterObjects(nodes=[NodeObject(name, labels)]), story.now + 1)
    return agent


def firing(api, **rule):
    reply = api.post("alert-rules/preview/", **rule)
    assert reply.status_code == 200, reply.content
    return [alert["node"] or alert["labels"].get("group", "all") for alert in reply.json()["alerts"]]


FREE = {"condition": "free_cpus"}
ROOM = {"condition": "room"}
DRIFT = {"condition": "finding", "codes": ["cpuset-drift"]}
CASES = [
    (EXHAUSTED, ["full"]),
    ({"condition": "finding", "min_severity": "warning"}, ["drifting", "full"]),
    ({**EXHAUSTED, "min_severity": "critical"}, []),
    ({**EXHAUSTED, "selector": "zone=a"}, ["full"]),
    ({**EXHAUSTED, "selector": "zone!=a"}, []),
    ({**EXHAUSTED, "manager": "dra"}, []),
    ({**EXHAUSTED, "pool": "allocatable"}, ["full"]),
    ({**EXHAUSTED, "pool": "default"}, []),
    ({**EXHAUSTED, "namespace": "db"}, ["full"]),
    ({**EXHAUSTED, "namespace": "kubelet"}, []),
    ({**DRIFT, "namespace": "telco", "manager": "kubelet", "pool": "allocatable"}, ["drifting"]),
    ({**DRIFT, "namespace": "shop"}, []),
    ({**DRIFT, "pool": "default"}, []),
    ({**FREE, "below": 4}, ["full"]),
    ({**FREE, "below": 5}, ["full", "split"]),
    ({**FREE, "below_percent": 28}, ["full"]),
    ({**FREE, "below_percent": 29}, ["full", "split"]),
    ({**FREE, "below": 13, "namespace": "shop"}, ["drifting"]),
    ({**FREE, "below": 13, "manager": "cmk"}, []),
    ({**FREE, "below": 1, "per": "pool", "pool": "allocatable"}, ["full"]),
    ({**FREE, "below": 16, "per": "group"}, []),
    ({**FREE, "below": 17, "per": "group"}, ["all"]),
    ({**FREE, "below": 5, "group_by": "zone"}, ["zone=a"]),
    ({**FREE, "below": 5, "group_by": "rack"}, []),
    ({**ROOM, "size": 2}, ["full"]),
    ({**ROOM, "size": 4}, ["full", "split"]),  # It has four CPUs free, but on two NUMA nodes.
    ({**ROOM, "size": 2, "pods": 8, "per": "group"}, []),
    ({**ROOM, "size": 2, "pods": 9, "per": "group"}, ["all"]),
    ({"condition": "exhaustion", "within_seconds": "30d"}, []),
]


def test_what_each_rule_fires_for(story, api):
    labelled(story, "full", FULL, zone="a")
    split = report({"telco/a/app": "1-2,9-10", "telco/b/app": "4-6,12-14"})
    labelled(story, "split", configured(split, topology_policy="single-numa-node"), zone="a")
    labelled(story, "drifting", report({"telco/upf/app": "1,9"}, ["shop/web/app"], {"telco/upf/app": "1"}), zone="b")
    story.wait(50)

    assert [(rule, firing(api, **rule)) for rule, _ in CASES] == CASES


def test_a_group_names_the_workloads_that_hold_it(story, api):
    story.agent("a", FULL)
    story.agent("b", ROOMY)

    (alert,) = api.post("alert-rules/preview/", **FREE, below=20, per="group").json()["alerts"]

    assert alert["message"] == "12 of 28 exclusive CPUs are free on the 2 nodes; the rule wants 20 or more."
    assert [(holder["name"], holder["count"]) for holder in alert["holders"]] == [("telco/upf", 10), ("db/pg", 6)]


@pytest.mark.parametrize("rule", [{**FREE, "below": 6}, {**ROOM, "size": 2, "pods": 3}], ids=["free", "room"])
def test_a_silent_node_keeps_its_group_from_firing_for_an_hour(story, api, rule):
    story.agent("tight", with_free(2))
    story.agent("roomy", ROOMY).disconnect()
    story.wait(60)
    preview = api.post("alert-rules/preview/", **rule, per="group").json()
    assert (preview["total"], preview["unknown"]) == (0, 1)

    story.now += HOUR
    story.wait(10)
    assert firing(api, **rule, per="group") == ["all"]


def test_a_node_that_stops_pinning_ends_its_alert(story, alerting, hook):
    alerting.rule(**FREE, below=2)
    agent = story.agent(state=FULL)
    alerting.wait(20)
    agent.state(replace(configured(report(), policy="none"), checkpoint=Checkpoint("none", CpuSet(), {})))
    alerting.wait(20)

    assert (
        hook.bodies[-1]["commonAnnotations"]["resolution"]
        == "It no longer has an exclusive pool that the rule applies to."
    )


def test_a_steady_fall_is_told_before_the_pool_is_empty(story, alerting, hook):
    agent = story.agent()

    def hold(free, minutes):
        agent.state(with_free(free))
        for _ in range(minutes * 2):
            story.now += MINUTE // 2 - 1
            agent.usage(agent.load)

    for free in range(13, 3, -1):
        hold(free, 7)
    assert firing(alerting.admin, condition="exhaustion", within_seconds="20m") == []
    alerting.rule(condition="exhaustion", within_seconds="1h")
    alerting.wait(20)
    assert "they run out around 2026-01-05T01:30:00Z" in hook.bodies[0]["commonAnnotations"]["description"]

    hold(0, 6)
    alerting.wait(20)
    assert hook.heard == ["firing edge-07"]
    hold(12, 6)
    alerting.wait(20)
    assert hook.heard == ["firing edge-07", "resolved edge-07"]


def test_an_accepted_finding_fires_nothing(story, api, operator):
    story.agent(state=DRIFTING)
    story.wait(50)
    operator.post("acceptances/", findings=[api.all("findings/")[0]["id"]], reason="Known.", expires_at="1h")

    assert firing(api, **DRIFT) == []


def test_history_is_the_same_though_it_is_not_asked_about_times_since_the_last_change(story):
    first, agents = story.now, [story.agent(f"edge-{number}") for number in range(4)]
    for step in range(12):
        for number, agent in enumerate(agents):
            if step <= 3 * number:
                agent.state(with_free(13 - step))
        story.wait(20)
    fleet = Fleet(story.now)
    pools = [(one.node, fleet.nodes[one.node].name, one.pool) for one in fleet.stocks]
    assert len(pools) == 4

    for start in (first - MINUTE, first, first + 2 * MINUTE, story.now - 1000):
        times = range(start, story.now + 1, (story.now - start) // 48)
        history = FreeHistory(pools, times)
        whole = [[*history.of(name, pool), pool.capacity.free] for _, name, pool in pools]
        assert free_at(times, fleet.stocks, fleet) == whole
