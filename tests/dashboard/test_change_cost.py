"""What a change costs, counted in judgements and in the steps of SQLite's machine, never in time."""

import re
from collections import Counter
from weakref import WeakSet

import pytest
from django.db import connection

from cpumodel import timeline, wire
from cpumodel.moments import HOUR, SECOND
from cpumodel.objects import ClusterObjects
from dashboard.history import derivation, sql
from dashboard.history.entries import unresolved, unresolved_episodes
from dashboard.history.models import FindingVersion, Node, WatchStatus
from dashboard.history.objects import store_objects
from dashboard.history.retention import expire_some
from dashboard.ingest import chores, holdings
from tests.dashboard.test_cluster_join import objects
from tests.dashboard.test_intake import DRIFTED, HEALTHY, findings
from tests.support.stories import upf_pod


@pytest.fixture
def judged(monkeypatch):
    names, explain = [], timeline.explain_node
    monkeypatch.setattr(timeline, "explain_node", lambda name, *facts: names.append(name) or explain(name, *facts))
    return names


def objects_change(story, size, name="edge-07"):
    story.now += 1
    store_objects(name, ClusterObjects(pods=[upf_pod(size, size)]), story.now)


def test_a_restart_judges_no_node_that_has_not_changed(story, judged):
    story.agent(state=HEALTHY)
    story.restart()
    judged.clear()
    story.wait(100)

    assert (judged, Node.objects.get().heard_at) == ([], story.now)


def test_each_change_in_order_is_judged_once(story, judged):
    story.wait(1)
    agent = story.agent(state=HEALTHY)
    judged.clear()
    objects_change(story, 2)
    story.wait(1)  # A sample comes before the join.
    objects_change(story, 3)
    agent.state(DRIFTED)  # So does a state.
    story.wait(1)

    assert len(judged) == 3


def test_the_state_that_a_node_rested_in_is_not_judged_again(story, monkeypatch):
    story.agent(state=HEALTHY)
    story.wait(25)
    states, judge = [], timeline.document_of
    monkeypatch.setattr(timeline, "document_of", lambda state, at: states.append(state) or judge(state, at))
    objects_change(story, 2)
    story.wait(1)

    assert [len(state.pods) for state in states] == [1]


def test_nodes_that_only_reconnect_put_no_changing_node_to_rest(story, judged, monkeypatch):
    monkeypatch.setattr(holdings, "_MOST_AWAKE", 2)
    others = [story.agent(name, HEALTHY) for name in "abc"]
    story.wait(25)
    agent = story.agent(state=HEALTHY)
    for other in others:
        other.link = None
        other.usage(other.load)
    judged.clear()
    story.now += 1
    agent.state(DRIFTED)

    assert judged == ["edge-07"]


def test_only_the_nodes_that_changed_last_keep_their_timeline(story, api, monkeypatch):
    def tracked(*arguments):
        timelines.add(made := timeline.Timeline(*arguments))
        return made

    timelines = WeakSet()
    monkeypatch.setattr(derivation, "Timeline", tracked)
    monkeypatch.setattr(holdings, "_MOST_AWAKE", 2)
    story.wait(1)
    drifted = story.agent(state=DRIFTED)
    for name in "abcd":
        story.agent(name, HEALTHY)
    assert len(timelines) == 2

    story.wait(25)
    story.now += 6 * SECOND
    story.intake.tick(story.now)
    assert not timelines
    assert drifted.replies[-1] == wire.Rescan()
    story.wait(1)
    assert findings(api) == [("cpuset-drift", "open")]


def test_chores_come_in_shares_and_pass_a_node_that_fails(story, monkeypatch):
    monkeypatch.setattr(chores, "_SHARE", 2)
    story.restart()
    for name in "abcde":
        objects_change(story, 2, name)
    for node in Node.objects.filter(name__in="ab"):
        node.objectsversion_set.update(body=b"damaged")

    def joined_after_a_tick():
        story.intake.tick(story.now)
        return Node.objects.filter(joined_at__gt=0).count(), story.intake.chores.has_more

    assert [joined_after_a_tick() for _ in range(3)] == [(0, True), (2, True), (3, False)]


def test_work_does_not_grow_with_the_length_of_history(story):
    if connection.vendor != "sqlite":
        pytest.skip("PostgreSQL does not count its steps")
    agent = story.agent(state=HEALTHY)
    agent.is_quiet = True

    def one_round():
        """Changes in order, a late one, a silence, a restart and retention."""
        WatchStatus.objects.update_or_create(pk=1, defaults={"current_at": story.now + HOUR})
        for size, state in ((2, DRIFTED), (3, HEALTHY)):
            objects_change(story, size)
            story.wait(2)
            agent.state(state)
        agent.send(wire.State(1, story.now - SECOND, HEALTHY))
        story.wait(50)
        story.restart()
        agent.state(HEALTHY)
        assert not expire_some(story.now)
        assert not unresolved().filter(code="cpuset-drift").exists()

    def steps_after(rounds):
        for _ in range(rounds):
            one_round()
        steps, statement = Counter(), [""]

        def noting(execute, text, *rest):
            statement[0] = text
            return execute(text, *rest)

        with connection.execute_wrapper(noting):
            connection.connection.set_progress_handler(lambda: steps.update(statement), 1)
            one_round()
            connection.connection.set_progress_handler(None, 1)
        return steps

    young = steps_after(2)
    grown = steps_after(12) - young
    # Reading just one row of each round would take more.
    assert {text: more for text, more in grown.items() if more > 25 and text in young} == {}


def test_present_findings_are_read_without_passing_the_resolved_ones(story):
    story.agent(state=DRIFTED)
    node, versions = Node.objects.get(), []
    for at in range(0, 4000, 2):
        same = {"node": node, "finding_id": str(at), "since": at, "code": "cpuset-drift", "finding": bytes(500)}
        versions.append(FindingVersion(**same, start=at, end=at + 1, state="open", severity="critical"))
        versions.append(FindingVersion(**same, start=at + 1, state="resolved", severity="critical"))
    FindingVersion.objects.bulk_create(versions)
    if connection.vendor == "postgresql":
        sql.execute("ANALYZE history_findingversion")
    asked = []

    with connection.execute_wrapper(lambda execute, *query: asked.append(query[:2]) or execute(*query)):
        assert len(unresolved()) == len(unresolved().filter(node=node)) == len(unresolved_episodes(node)) == 1
        assert len(unresolved(story.now + HOUR).filter(node=node)) == 1
        assert not unresolved().filter(state="open", severity="info")

    explain = connection.ops.explain_query_prefix()
    plans = [str(sql.fetch(f"{explain} {statement}", values)) for statement, values in asked]
    assert len(plans) == 5
    assert [plan for plan in plans if not re.search("(present|unresolved)_findings", plan)] == []


def test_objects_wait_for_the_older_messages_of_their_node(story):
    agent = story.agent(state=HEALTHY)
    agent.link.queued_messages = 1
    store_objects("edge-07", objects(labels={"pool": "ran"}), story.now + 1)
    assert not story.intake.tick(story.now + 2).summaries

    agent.link.queued_messages = 0
    assert list(story.intake.tick(story.now + 3).summaries) == ["edge-07"]
