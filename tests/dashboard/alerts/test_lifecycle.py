"""When an alert fires and ends, and who hears of it."""

import pytest
from msgspec.structs import replace

from cpumodel.moments import MINUTE, SECOND
from cpumodel.objects import ClusterObjects
from cpumodel.report import NodeReport, Source
from dashboard.alerts import evaluation, outbox
from dashboard.alerts.conditions import CONDITIONS
from dashboard.alerts.models import Alert, Delivery, Evaluation
from dashboard.history.objects import store_objects
from tests.support.alerting import DRIFTING, EXHAUSTED, FULL, ROOMY, with_free
from tests.support.stories import TOPOLOGY, report

UNREADABLE = NodeReport(topology=TOPOLOGY, sources=[Source("kubelet-checkpoint", "error", "permission denied")])
NAMELESS = replace(FULL, pod_names={})
SILENT = {"condition": "finding", "codes": ["node-silent"]}


def test_a_full_pool_is_told_once_and_so_is_its_end(story, alerting, hook):
    alerting.rule("pool", **EXHAUSTED)
    agent = story.agent(state=FULL)
    alerting.wait(120)
    agent.state(ROOMY)
    alerting.wait(60)

    assert hook.heard == ["firing edge-07", "resolved edge-07"]
    (start,), (end,) = (body["alerts"] for body in hook.bodies)
    labels = {"alertname": "pool", "code": "pool-exhausted", "node": "edge-07", "severity": "warning"}
    assert start["labels"] == end["labels"] == {**labels, "key": "kubelet/allocatable", "simulated": "false"}
    assert start["fingerprint"] == end["fingerprint"]
    assert (start["startsAt"], end["endsAt"]) == ("2026-01-05T00:00:00.001000Z", "2026-01-05T00:02:10.002000Z")
    assert start["annotations"]["holders"] == "telco/upf/app (CPUs 1-4,9-12), db/pg/app (CPUs 5-7,13-15)"
    assert "Add a node" in start["annotations"]["remedy"]
    page, _, moment = start["generatorURL"].partition("?at=")
    assert page == "https://atlas.example.org/nodes/edge-07"
    assert alerting.admin.json("nodes/edge-07/", at=moment)["capacity"]["free"] == 0
    assert (alerting.alerts(), [one["state"] for one in alerting.alerts(state="all")]) == ([], ["resolved"])


def test_a_new_installation_tells_its_default_receiver(story, alerting, hook):
    alerting.receiver(default=True)
    alerting.receiver("other")
    story.agent("full", FULL)
    story.agent("wrong", report({"telco/upf/app": "1,9"}, enforced={"telco/upf/app": "0-15"}))
    story.agent("gone", ROOMY).disconnect()
    story.agent("fine", ROOMY)
    alerting.wait(200)

    told = {(body["receiver"], body["groupLabels"]["alertname"], body["commonLabels"]["node"]) for body in hook.bodies}
    assert told == {
        ("hook", "Exclusive pool exhausted", "full"),
        ("hook", "Critical finding", "wrong"),
        ("hook", "Silent node", "gone"),
    }


def test_what_does_not_last_is_never_told(story, alerting, hook):
    alerting.rule(**EXHAUSTED, for_seconds=60)
    agent = story.agent(state=FULL)
    alerting.wait(80)
    assert [one["state"] for one in alerting.alerts()] == ["pending"]
    agent.state(ROOMY)
    alerting.wait(100)

    assert (hook.heard, alerting.alerts(state="all")) == ([], [])


@pytest.mark.parametrize(("low", "high", "messages"), [(3, 4, 1), (0, 12, 3)], ids=["narrowly", "widely"])
def test_it_does_not_flap(story, alerting, hook, low, high, messages):
    alerting.rule(condition="free_cpus", below=4)
    agent = story.agent()
    for free in [low, high] * 6:
        agent.state(with_free(free))
        alerting.wait(30)
    assert len(hook.heard) == messages
    assert hook.heard[-1] == "firing edge-07"

    alerting.wait(330, step=30)
    assert hook.heard[messages:] == ["resolved edge-07"]


@pytest.mark.parametrize("loss", ["silence", "unreadable", "nameless"])
@pytest.mark.parametrize(
    "rule",
    [
        {**EXHAUSTED, "manager": "kubelet", "namespace": "telco", "pool": "allocatable"},
        {"condition": "free_cpus", "below": 2, "manager": "kubelet", "namespace": "telco"},
        {"condition": "free_cpus", "below": 2, "per": "pool"},
        {"condition": "free_cpus", "below_percent": 40, "per": "group"},
        {"condition": "free_cpus", "below_percent": 40, "per": "group", "namespace": "telco"},
        {"condition": "room", "size": 2},
    ],
    ids=lambda rule: "-".join(map(str, rule.values())),
)
def test_missing_data_resolves_nothing(story, alerting, hook, rule, loss):
    made = alerting.rule(**rule, repeat_seconds=0)
    story.agent("other", with_free(8))
    agent = story.agent(state=FULL)
    alerting.settle()
    agent.disconnect() if loss == "silence" else agent.state(UNREADABLE if loss == "unreadable" else NAMELESS)
    alerting.wait(20, step=20)
    alerting.admin.patch(f"alert-rules/{made['id']}/", for_seconds=1)
    alerting.wait(40, step=40)
    story.now += 120 * MINUTE
    alerting.wait(360, step=60)

    assert [body["status"] for body in hook.bodies] == ["firing"]
    assert [one["state"] for one in alerting.alerts()] == ["firing"]


def test_a_rack_going_silent_is_one_message_and_so_is_its_return(story, alerting, hook):
    alerting.rule(**SILENT)
    rack = [story.agent(f"n{number}", ROOMY) for number in range(6)]
    for agent in rack:
        alerting.wait(2, step=2)
        agent.disconnect()
    alerting.wait(50, step=2)
    for agent in rack:
        agent.is_quiet = False
        alerting.wait(2, step=2)
    alerting.wait(14, step=2)

    assert hook.heard == ["firing n0 n1 n2 n3 n4 n5", "resolved n0 n1 n2 n3 n4 n5"]


@pytest.mark.parametrize("rule", [EXHAUSTED, SILENT], ids=["exhausted", "silent"])
def test_without_a_duration_the_message_goes_within_15_s(story, alerting, hook, rule):
    alerting.rule(**rule)
    agent = story.agent(state=FULL)
    agent.is_quiet = rule is SILENT
    while not alerting.admin.all("findings/", state="open", code=rule["codes"]):
        alerting.round()
        story.wait(2)
    alerting.round()
    alerting.wait(12, step=2)

    assert hook.heard == ["firing edge-07"]


def test_the_dashboards_own_absence_is_blamed_on_no_node(story, alerting, hook):
    alerting.rule(**SILENT)
    alerting.rule("few", condition="free_cpus", below=20, per="group")
    agents = [story.agent(f"n{number}", ROOMY) for number in range(3)]
    alerting.wait(20)
    for _ in range(10):  # The worker outlives the web process.
        story.now += 10 * MINUTE
        alerting.round()
    assert "Nothing from the nodes has been stored" in alerting.admin.json("alerting/")["problems"][0]
    story.restart()
    for agent in agents:
        agent.disconnect()
    alerting.wait(10, step=2)
    for agent in agents:
        agent.is_quiet = False
        alerting.wait(4, step=4)
    alerting.wait(60)

    assert (hook.heard, alerting.alerts(state="all"), alerting.admin.json("alerting/")["problems"]) == ([], [], [])


def test_time_without_evaluation_does_not_count(story, alerting, hook):
    alerting.rule(**EXHAUSTED, for_seconds=120)
    story.agent(state=FULL)
    alerting.settle()
    story.wait(600)
    alerting.wait(60)
    assert hook.heard == []

    alerting.wait(90)
    assert hook.heard == ["firing edge-07"]


def test_reminders_are_one_message_and_stop_when_acknowledged(story, alerting, hook, operator):
    alerting.rule(**EXHAUSTED, repeat_seconds=120)
    first = story.agent("a", FULL)
    alerting.settle()
    story.agent("b", FULL)
    alerting.wait(120)
    assert hook.heard == ["firing a", "firing b", "firing a b"]

    (alert,) = alerting.alerts(node="a")
    acknowledged = operator.post(f"alerts/{alert['id']}/acknowledgement/", comment="On it.").json()["acknowledgement"]
    alerting.wait(120)
    first.state(ROOMY)
    alerting.wait(20)

    assert (acknowledged["by"], acknowledged["comment"]) == ("token operator", "On it.")
    assert hook.heard[3:] == ["firing b", "resolved a"]
    assert operator.post(f"alerts/{alert['id']}/acknowledgement/").status_code == 409


def test_a_reminder_is_not_lost_behind_a_message_that_is_being_gathered(story, alerting, hook):
    alerting.rule(**EXHAUSTED, repeat_seconds=60)
    story.agent("a", FULL)
    alerting.wait(58, step=2)
    story.agent("b", FULL)
    alerting.wait(44, step=2)

    assert [body["kind"] for body in hook.bodies] == ["firing", "firing", "repeat"]


def test_an_alert_answers_to_its_rules_new_name(story, alerting, operator):
    rule = alerting.rule("old", **EXHAUSTED)
    story.agent(state=FULL)
    alerting.settle()
    operator.patch(f"alert-rules/{rule['id']}/", name="new")
    silence = operator.post("silences/", matchers={"alertname": "new"}, comment="c", expires_at="1h").json()

    assert [(one["labels"]["alertname"], one["silenced_by"]) for one in alerting.alerts(rule="new")] == [
        ("old", [silence["id"]])
    ]


def test_an_alert_that_gets_worse_is_told_again_though_acknowledged(story, alerting, hook, operator):
    alerting.rule(condition="free_cpus", below=4)
    story.agent(state=FULL)
    alerting.wait(20)
    (alert,) = alerting.alerts()
    operator.post(f"alerts/{alert['id']}/acknowledgement/")
    for severity in ("critical", "warning", "critical"):
        operator.patch(f"alert-rules/{alert['rule_id']}/", severity=severity)
        alerting.wait(20)

    assert [body["commonLabels"]["severity"] for body in hook.bodies] == ["warning", "critical"]
    assert [(one["escalated_from"], one["acknowledgement"]) for one in alerting.alerts()] == [("warning", None)]


def test_a_silence_holds_a_message_back_until_it_expires(story, alerting, hook, operator):
    alerting.rule(**EXHAUSTED)
    silence = operator.post("silences/", matchers={"node": "a"}, comment="Drained.", expires_at="2m").json()
    for name in ("a", "ab"):
        story.agent(name, FULL)
    alerting.settle()
    assert hook.heard == ["firing ab"]
    assert {one["node"]: one["silenced_by"] for one in alerting.alerts()} == {"a": [silence["id"]], "ab": []}
    assert (silence["created_by"], alerting.admin.json("alerting/")["unattended"]) == ("token operator", 1)

    alerting.wait(90)
    assert hook.heard == ["firing ab", "firing a"]


@pytest.mark.parametrize(("silenced_at", "heard"), [(0, []), (50, ["firing edge-07", "resolved edge-07"])])
def test_a_silenced_end_is_told_to_those_who_heard_the_start(story, alerting, hook, operator, silenced_at, heard):
    alerting.rule(**EXHAUSTED)
    agent = story.agent(state=FULL)
    alerting.wait(silenced_at)
    operator.post("silences/", matchers={"code": "pool-exhausted"}, comment="Known.", expires_at="1d")
    alerting.settle()
    agent.state(ROOMY)
    alerting.wait(20)

    assert hook.heard == heard


@pytest.mark.parametrize(
    ("how", "resolution"),
    [
        ("accept", "The finding was accepted by token admin: By design."),
        ("delete", "The rule was deleted."),
        ("switch off", "The rule was switched off."),
        ("rescope", "The rule was changed."),
        ("remove node", "The node was removed from the cluster."),
    ],
)
def test_an_end_that_is_no_recovery_says_so(story, alerting, hook, how, resolution):
    path = f"alert-rules/{alerting.rule(condition='finding', codes=['cpuset-drift'], for_seconds=10)['id']}/"
    agent, admin = story.agent(state=DRIFTING), alerting.admin
    alerting.wait(60)
    if how == "accept":
        alerting.create(
            "acceptances/", findings=[alerting.alerts()[0]["finding"]], reason="By design.", expires_at="1d"
        )
    elif how == "remove node":
        agent.disconnect()
        store_objects("edge-07", ClusterObjects(is_deleted=True), story.now + 1)
    else:
        admin.delete(path) if how == "delete" else admin.patch(path, enabled=how == "rescope", namespace="shop")
    alerting.wait(60)

    assert [body["commonAnnotations"].get("resolution") for body in hook.bodies] == [None, resolution]


def test_a_receiver_added_later_hears_of_what_is_firing(story, alerting, hook):
    alerting.rule(**EXHAUSTED)
    story.agent(state=FULL)
    alerting.settle()
    alerting.receiver("late", default=True)
    alerting.wait(20)

    assert [body["receiver"] for body in hook.bodies] == ["hook", "late"]


def test_simulated_nodes_are_marked_and_never_mixed_with_real_ones(story, alerting, hook):
    alerting.rule(**EXHAUSTED)
    story.agent("real", FULL)
    story.agent("sim", FULL, simulated=True)
    alerting.settle()

    assert sorted((b["commonLabels"]["node"], b["commonLabels"]["simulated"]) for b in hook.bodies) == [
        ("real", "false"),
        ("sim", "true"),
    ]
    assert sum("simulated" in one["summary"] for one in alerting.admin.all("deliveries/")) == 1


def test_an_alert_is_not_stored_without_its_message(story, alerting, hook, monkeypatch):
    alerting.rule(**EXHAUSTED)
    story.agent(state=FULL)
    story.wait(40)
    with monkeypatch.context() as broken:
        broken.setattr(outbox, "pack", None)
        with pytest.raises(TypeError):
            evaluation.evaluate(story.now)
    assert not Alert.objects.exists()

    alerting.wait(20)
    assert hook.heard == ["firing edge-07"]


def test_of_two_evaluations_that_overlap_one_counts(story, alerting, monkeypatch):
    alerting.rule(**EXHAUSTED)
    story.agent(state=FULL)
    story.wait(40)
    accounts_of = evaluation.accounts_of

    def overtaken(readings):
        monkeypatch.setattr(evaluation, "accounts_of", accounts_of)
        assert evaluation.evaluate(story.now + SECOND)
        return accounts_of(readings)

    monkeypatch.setattr(evaluation, "accounts_of", overtaken)

    assert not evaluation.evaluate(story.now)
    assert (Alert.objects.count(), Delivery.objects.count()) == (1, 1)


def test_a_rule_that_fails_is_shown_and_stops_no_other(story, alerting, hook, monkeypatch):
    broken = alerting.rule("broken", condition="room", size=2)
    alerting.rule(**EXHAUSTED)
    monkeypatch.setitem(CONDITIONS, "room", CONDITIONS["room"]._replace(read=None))
    story.agent(state=FULL)
    alerting.settle()

    assert hook.heard == ["firing edge-07"]
    assert alerting.admin.json("alerting/")["problems"] == [
        "The rule broken cannot be evaluated. It failed with TypeError; the log has more."
    ]
    alerting.admin.patch(f"alert-rules/{broken['id']}/", enabled=False)
    assert alerting.admin.json("alerting/")["problems"] == []


@pytest.fixture
def one_alert_is_many(monkeypatch):
    monkeypatch.setattr(evaluation, "_REST_MS_PER_ALERT", MINUTE)


@pytest.mark.usefixtures("one_alert_is_many")
def test_a_rule_with_many_steady_alerts_rests_until_its_findings_change(story, alerting, hook):
    rule = alerting.rule(**EXHAUSTED)
    story.agent("first", FULL)
    second = story.agent("second", FULL)
    alerting.settle()
    runs = set()
    for _ in range(6):
        alerting.wait(10)
        runs.add(evaluation.RuleRun(*Evaluation.objects.get().rules[str(rule["id"])]).at)
    assert len(runs) in (2, 3)

    second.state(ROOMY)
    alerting.round()

    assert [alert["node"] for alert in alerting.alerts()] == ["first"]


@pytest.mark.usefixtures("one_alert_is_many")
def test_a_pending_alert_keeps_its_rule_from_resting(story, alerting):
    alerting.rule(**EXHAUSTED, for_seconds=40)
    story.agent(state=FULL)
    alerting.wait(100)

    alert = Alert.objects.get()
    assert alert.fired_at - alert.counted_from == 40 * SECOND


def test_an_alert_outlasts_the_moment_in_which_history_is_cut_back_to_the_clock(story, alerting, hook):
    alerting.rule(**EXHAUSTED)
    agent = story.agent(state=FULL)
    alerting.wait(300)
    story.now -= 200 * SECOND
    story.restart()

    agent.connect()
    alerting.round()
    alerting.wait(30)

    assert hook.heard == ["firing edge-07"]
