"""Acknowledgements, silence, clocks and failures."""

from django.db import DatabaseError, connection
from django.test.utils import CaptureQueriesContext

from cpumodel import wire
from cpumodel.moments import DAY, HOUR, MINUTE, SECOND, rfc3339
from dashboard.history import recorder
from dashboard.history.models import Minute, Report
from dashboard.ingest.links import CLOSE_CLOCK, CLOSE_FAILED, Arrival, Close, Link
from tests.support.stories import MIDNIGHT, report

UPF = "telco/upf/app"
HEALTHY = report({UPF: "1,9"})
DRIFTED = report({UPF: "1,9"}, enforced={UPF: "0-15"})


def findings(api, name="edge-07"):
    return [(finding["code"], finding["state"]) for finding in api.json(f"nodes/{name}/")["findings"]]


def closes(agent):
    return [reply.code for reply in agent.replies if isinstance(reply, Close)]


def test_state_is_acknowledged_at_once_and_usage_with_its_minute(story):
    agent = story.agent(state=HEALTHY)
    story.wait(50)
    assert (agent.replies[1:], Minute.objects.count()) == ([wire.Ack([1])], 0)

    story.wait(30)
    assert (agent.replies[2:], Minute.objects.count()) == ([wire.Ack([2, 3, 4, 5, 6])], 1)


def test_a_reconnection_with_the_same_state_costs_a_digest(story):
    agent = story.agent()
    agent.send(wire.State(1, story.now, HEALTHY, b"the agent's own"))
    story.restart()

    agent.send(wire.Unchanged(story.now + 1, b"the agent's own"))
    assert (agent.replies[-1], Report.objects.count()) == (wire.Welcome(1, b"the agent's own"), 1)

    agent.send(wire.Unchanged(story.now + 2, b"another"))
    assert agent.replies[-1] == wire.Rescan(send_state=True)


def test_a_finding_opens_only_on_a_reading_made_after_it_settled(story, api, settings):
    settings.SETTLE_SECONDS = 5
    agent = story.agent(state=DRIFTED)
    agent.is_quiet = True

    story.wait(6)
    assert (findings(api), agent.replies[-1]) == ([("cpuset-drift", "pending")], wire.Rescan())

    agent.send(wire.Unchanged(story.now, wire.report_digest(DRIFTED)))
    assert findings(api) == [("cpuset-drift", "open")]


def test_a_silent_node_keeps_its_last_state_and_its_open_findings(story, api):
    agent = story.agent(state=DRIFTED)
    story.wait(30)
    agent.disconnect()
    last_heard = rfc3339(story.now)

    story.wait(30)
    assert findings(api) == [("cpuset-drift", "open")]
    story.wait(1)
    assert findings(api) == [("cpuset-drift", "open"), ("node-silent", "open")]
    (summary,) = api.all("nodes/")
    assert (summary["in_gap"], summary["observed_at"], summary["capacity"]["held"]) == (True, last_heard, 2)

    agent.usage(b"")
    assert findings(api) == [("cpuset-drift", "open")]
    assert [f["state"] for f in api.all("findings/", code="node-silent")] == ["resolved"]


def test_the_dashboards_own_downtime_silences_no_node(story, api):
    story.agent(state=HEALTHY).disconnect()
    story.now += HOUR
    story.restart()

    story.wait(30)
    assert findings(api) == []
    story.wait(1)
    assert findings(api) == [("node-silent", "open")]


def test_a_wrong_clock_is_corrected_and_flagged(story, api):
    for name, error in (("ahead", 3 * HOUR), ("behind", -400 * DAY), ("near", 1500)):
        story.agent(name, HEALTHY, clock_error=error)
    story.wait(10)

    documents = [api.json(f"nodes/{name}/") for name in ("ahead", "behind", "near")]

    assert [document["clock_offset_seconds"] for document in documents] == [-3 * 3600, 400 * 86400, 0]
    assert [document["observed_at"] for document in documents[:2]] == [rfc3339(story.now)] * 2


def test_the_past_keeps_the_offset_that_it_was_corrected_by(story, api):
    story.agent(state=HEALTHY, clock_error=-HOUR).disconnect()
    story.wait(10)
    mended = story.agent(state=HEALTHY)

    assert mended.replies[0] == wire.Welcome(1, b"")
    assert [api.json("nodes/edge-07/", at=at)["clock_offset_seconds"] for at in ("-5s", "now")] == [3600, 0]


def test_a_stream_keeps_its_offset_across_a_slow_hello(story):
    agent = story.agent(clock_error=-HOUR)
    message = wire.State(1, agent.time, HEALTHY)
    agent.send(message)

    agent.clock_error -= 700
    agent.connect()
    agent.send(message)

    assert Report.objects.count() == 1


def test_a_hello_that_was_read_late_is_no_wrong_clock(story):
    for name, error in (("right", 0), ("behind", -HOUR)):
        link, hello = Link(name, [].append, opened_at=story.now), wire.Hello(1, name, "ab", story.now + error + 5)
        story.intake.take([Arrival(link, hello, story.now + 20 * SECOND)], story.now + 20 * SECOND)

        assert link.clock_offset_ms == (error and HOUR - 5)


def test_a_clock_that_jumps_in_mid_stream_is_measured_again(story, api):
    for name, jump in (("forwards", HOUR), ("backwards", -2 * MINUTE)):
        agent = story.agent(name, HEALTHY)
        story.wait(180)
        agent.clock_error = jump
        story.wait(60)

        document = api.json(f"nodes/{name}/")
        assert closes(agent) == [CLOSE_CLOCK]
        assert (document["observed_at"], document["findings"]) == (rfc3339(story.now), [])
        assert document["clock_offset_seconds"] == -jump / SECOND


def test_after_the_dashboards_clock_goes_back_the_node_is_current_again(story, api):
    agent = story.agent(state=HEALTHY)
    story.wait(300)
    story.now -= 200 * SECOND
    agent.clock_error = 200 * SECOND

    agent.usage(b"")
    agent.state(DRIFTED)

    assert api.json("nodes/edge-07/")["observed_at"] == rfc3339(story.now)
    assert findings(api) == [("cpuset-drift", "pending")]


def test_a_dashboard_whose_clock_is_days_behind_keeps_its_history(story, api):
    agent = story.agent(state=HEALTHY)
    story.now -= 2 * DAY
    story.restart()

    story.wait(40)

    assert (set(closes(agent)), Report.objects.count()) == ({CLOSE_CLOCK}, 1)
    assert findings(api) == [("node-silent", "open")]


def test_a_second_agent_gets_a_name_only_once_the_first_has_stopped(story, api):
    first, second = story.agent(state=HEALTHY), story.agent(state=DRIFTED)
    assert (closes(first), closes(second), findings(api)) == ([], [wire.CLOSE_REPLACED], [])

    story.now += 20 * SECOND
    second.state(DRIFTED)
    assert (closes(first), findings(api)) == ([wire.CLOSE_REPLACED], [("cpuset-drift", "pending")])


def test_a_simulated_node_cannot_take_a_real_ones_name(story, api):
    story.agent(state=HEALTHY).disconnect()

    simulator = story.agent(state=DRIFTED, simulated=True)

    assert (closes(simulator), findings(api)) == ([wire.CLOSE_REPLACED], [])


def test_a_failed_write_is_not_acknowledged_and_can_be_repeated(story, api, monkeypatch):
    agent, bystander = story.agent(state=HEALTHY), story.agent("other", HEALTHY)
    message = wire.State(9, story.now + 5, DRIFTED)

    def fail(*_):
        raise DatabaseError("the disk is full")

    with monkeypatch.context() as broken:
        broken.setattr(recorder, "write_entries", fail)
        agent.send(message)
    assert (closes(agent), closes(bystander), findings(api)) == ([CLOSE_FAILED], [], [])
    assert wire.Ack([9]) not in agent.replies

    agent.send(message)
    assert (agent.replies[-1], findings(api)) == (wire.Ack([9]), [("cpuset-drift", "pending")])


def test_a_sample_is_heard_without_a_statement_of_its_own(story, api):
    def statements_for(agents):
        story.now += 10 * SECOND
        with CaptureQueriesContext(connection) as statements:
            story.intake.take([Arrival(a.link, wire.Usage(2, story.now, b""), story.now) for a in agents], story.now)
        return len(statements)

    agents = [story.agent(name, HEALTHY) for name in "abcde"]

    assert statements_for(agents[:1]) == statements_for(agents)
    assert [node["observed_at"] for node in api.all("nodes/")] == [rfc3339(story.now)] * 5


def test_a_node_that_is_slow_to_drain_its_backlog_is_neither_silent_nor_cut_off(story, api):
    agent = story.agent(state=HEALTHY)
    agent.is_quiet, made_at = True, story.now
    story.now += MINUTE
    story.restart()
    agent.connect()

    for number in range(2, 14):  # The later ones were made after the hello, and are read a minute late.
        story.wait(10)
        agent.link.held_back_at, made_at = story.now, made_at + 10 * SECOND
        agent.send(wire.Usage(number, made_at, b""))

    assert (closes(agent), api.all("findings/"), api.all("events/", kind="data-stopped")) == ([], [], [])


def test_a_node_is_not_silent_while_the_dashboard_keeps_its_messages_waiting(story, api):
    agent = story.agent(state=HEALTHY)
    agent.is_quiet, agent.link.queued_messages = True, 1
    story.wait(90)
    agent.link.queued_messages, agent.link.held_back_at = 0, story.now
    story.wait(20)
    assert api.all("findings/") == []

    story.wait(20)
    assert [finding["code"] for finding in api.all("findings/")] == ["node-silent"]


def test_a_minute_that_cannot_be_stored_costs_no_other_node_its_own(story):
    spoilt, bystander = story.agent(state=HEALTHY), story.agent("other", HEALTHY)
    Minute.objects.create(node_id=spoilt.link.node_id, start=MIDNIGHT, usage=b"?", counters=b"?")

    story.wait(50)
    story.intake.tick(story.now, flush_all=True)

    assert (spoilt.replies[-1].code, bystander.replies[-1]) == (CLOSE_FAILED, wire.Ack([2, 3, 4, 5, 6]))
