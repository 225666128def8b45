"""Two replicas on one store: who may write a node, and whose fault a silence is."""

import pytest

from cpumodel import wire
from cpumodel.moments import DAY, MINUTE, SECOND, rfc3339
from dashboard.history.models import Minute, Node, Replica, Report, WatchStatus
from dashboard.history.objects import store_objects
from dashboard.history.retention import expire_some
from dashboard.ingest import writer
from dashboard.ingest.intake import Intake
from dashboard.ingest.links import CLOSE_CLOCK, Arrival, Link
from tests.dashboard.test_cluster_join import objects
from tests.dashboard.test_intake import DRIFTED, HEALTHY, closes, findings
from tests.support.stories import report


def holders(api):
    return [(row["pod"], row["end"] is None) for row in api.all("assignments/", start=0)]


def silences(api):
    return [finding["state"] for finding in api.all("findings/", code="node-silent")]


def move(agent, replica):
    """Returns the socket that it leaves open."""
    old, agent.replica = agent.link, replica
    agent.connect()
    return old


def test_a_replica_that_lost_the_socket_writes_nothing_more(story, api):
    agent = story.agent(state=HEALTHY)
    old = move(agent, story.add_replica())
    agent.state(report({"db/pg/app": "2,10"}))

    story.intake.take([Arrival(old, wire.State(7, story.now + 1, DRIFTED), story.now)], story.now)

    assert (closes(agent), wire.Ack([7]) in agent.replies) == ([wire.CLOSE_REPLACED], False)
    assert (holders(api), findings(api)) == ([("pg", True), ("upf", False)], [])


def test_the_end_of_an_old_socket_leaves_the_new_one_alone(story):
    agent = story.agent(state=HEALTHY)
    old = move(agent, story.add_replica())

    story.intake.take([Arrival(old, None, story.now)], story.now)
    agent.state(DRIFTED)

    assert (Node.objects.get().replica, agent.replies[-1]) == ("second", wire.Ack([2]))
    assert closes(agent) == [wire.CLOSE_REPLACED]  # Of the old socket.


def test_an_agent_that_comes_back_is_not_met_with_what_the_replica_remembers(story, api):
    agent = story.agent(state=HEALTHY)
    move(agent, story.add_replica())
    agent.state(report({"db/pg/app": "2,10"}))
    move(agent, story.intake)
    agent.state(HEALTHY)

    assert holders(api) == [("upf", True), ("pg", False), ("upf", False)]


def test_samples_of_one_minute_from_two_replicas_merge(story, api):
    agent = story.agent(state=HEALTHY)
    agent.load = bytes([50] * 16)
    story.wait(20)
    move(agent, story.add_replica())
    story.wait(60)

    usage = api.json("nodes/edge-07/usage/", start="-80s", end="-20s", step=10)
    assert (Minute.objects.count(), [row[0] for row in usage["mean"][1:6]]) == (1, [50] * 5)


@pytest.mark.parametrize("has_stopped", [False, True], ids=["the other runs", "the other has stopped"])
def test_a_hello_that_waited_while_the_agent_went_elsewhere_drops_no_history(story, has_stopped):
    second = story.add_replica()
    agent, replies = story.agent(state=HEALTHY), []
    hello = wire.Hello(1, "edge-07", Node.objects.get().stream, story.now, "1.0")
    waiting = Arrival(Link("edge-07", replies.append), hello, story.now)
    story.wait(20)
    agent.state(DRIFTED)
    if has_stopped:
        story.intake.replicas.leave(story.now)

    second.take([waiting], waiting.received_at)

    assert ([reply.code for reply in replies], Report.objects.count()) == ([CLOSE_CLOCK], 2)


def test_a_second_machine_cannot_take_a_name_through_another_replica(story):
    first, other = story.agent(state=HEALTHY), story.add_replica()
    story.wait(10)
    impostor = story.agent(state=DRIFTED, replica=other)
    assert (closes(first), closes(impostor)) == ([], [wire.CLOSE_REPLACED])

    first.disconnect()
    impostor.state(DRIFTED)
    assert impostor.replies[-1] == wire.Ack([2])


def test_a_node_falls_silent_once_wherever_its_socket_was(story, api):
    second = story.add_replica()
    story.agent("gone", HEALTHY, replica=second).disconnect()
    story.agent("mute", HEALTHY, replica=second).is_quiet = True
    story.wait(30)
    assert silences(api) == []

    story.wait(20)
    assert silences(api) == ["open", "open"]
    assert len(api.all("events/", kind="data-stopped")) == 2


def test_the_agents_of_a_dead_replica_get_a_minute_to_come_back(story, api):
    second = story.add_replica()
    back, gone = (story.agent(name, HEALTHY, replica=second) for name in ("back", "gone"))
    story.wait(60)
    story.others.remove(second)
    back.is_quiet = gone.is_quiet = True

    story.wait(60)
    assert (silences(api), [row.name for row in Replica.objects.all()]) == ([], ["first"])
    move(back, story.intake)
    back.is_quiet = False
    story.wait(30)
    assert [finding["node"] for finding in api.all("findings/", code="node-silent")] == ["gone"]


def test_a_replica_that_stops_gives_its_agents_their_full_time(story, api):
    second = story.add_replica()
    agent = story.agent(state=HEALTHY, replica=second)
    story.wait(60)
    agent.is_quiet = True
    story.wait(20)
    story.others.remove(second)
    second.replicas.leave(story.now)

    story.wait(30)
    assert silences(api) == []
    story.wait(1)
    assert silences(api) == ["open"]


def test_after_an_outage_the_first_replica_back_does_not_blame_the_others_nodes(story, api):
    second = story.add_replica()
    agent = story.agent(state=HEALTHY, replica=second)
    story.wait(60)
    story.others.remove(second)
    story.now += 10 * MINUTE
    story.restart()
    agent.is_quiet = True

    story.wait(50)
    assert silences(api) == []


def test_a_start_that_the_store_holds_up_blames_no_node(story, api, monkeypatch):
    def held_up(*arguments):
        story.now += 40 * SECOND
        return Intake(*arguments)

    story.agent(state=HEALTHY)
    monkeypatch.setattr(writer, "Intake", held_up)

    writer.Writer("first", print)._work()

    assert silences(api) == []


def test_a_replica_that_keeps_crashing_hides_no_silence(story, api):
    story.agent(state=HEALTHY).disconnect()
    for start in range(9):
        Intake(f"crashing-{start}", story.now)
        story.wait(10)

    assert silences(api) == ["open"]


def test_no_node_is_silent_while_its_hello_may_be_queued_or_was_turned_away(story, api):
    second = story.add_replica()
    story.agent(state=HEALTHY).disconnect()
    story.others.remove(second)
    for lag_seconds in range(10, 70, 10):
        story.wait(10)
        second.tick(story.now, lag_ms=lag_seconds * SECOND)
    story.others.append(second)
    second.replicas.busy_at = story.now + 5 * SECOND
    story.wait(60)
    assert silences(api) == []

    story.wait(30)
    assert silences(api) == ["open"]


def test_objects_are_joined_by_the_replica_that_has_the_socket(story, api):
    second = story.add_replica()
    story.agent(state=HEALTHY, replica=second)
    store_objects("edge-07", objects(labels={"pool": "ran"}), story.now + 1)

    assert not story.intake.tick(story.now + 2).summaries
    assert list(second.tick(story.now + 2).summaries) == ["edge-07"]


def test_an_agentless_node_has_no_gap_when_its_keeper_changes_and_changes_back(story, api):
    first, second = story.intake, story.add_replica()
    for turn, replicas in enumerate([[first, second], [second], [first, second]]):
        store_objects("edge-07", objects(labels={"turn": str(turn)}), story.now)
        for _ in range(8):
            story.now += 5 * SECOND
            WatchStatus.objects.update_or_create(pk=1, defaults={"current_at": story.now})
            for replica in replicas:
                replica.tick(story.now)

    assert [event["kind"] for event in api.all("events/")] == ["node-joined"]
    turns = [api.all("nodes/", at=rfc3339(story.now - age * SECOND))[0]["labels"]["turn"] for age in (90, 50, 10)]
    assert turns == ["0", "1", "2"]
    assert Node.objects.get().profileversion_set.filter(end=None).count() == 1


def test_a_name_that_never_reported_is_forgotten_after_a_day(story):
    agent = story.agent("typo")
    agent.connect()
    agent.disconnect()
    story.agent(state=HEALTHY).disconnect()
    assert not expire_some(story.now + DAY - SECOND)

    assert expire_some(story.now + DAY + 1)
    assert [node.name for node in Node.objects.all()] == ["edge-07"]
