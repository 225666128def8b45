"""Processes on one PostgreSQL: the order of their locks, lost transactions, and two watchers."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import psycopg
import pytest
from django.db import Error, connection

from cpumodel import wire
from cpumodel.kinds import nodes
from cpumodel.moments import DAY, HOUR, MINUTE
from cpumodel.objects import KINDS
from dashboard import clock
from dashboard.cluster.entries import entry_of
from dashboard.cluster.health import Health
from dashboard.cluster.index import Index
from dashboard.cluster.lease import LAPSE_MS, Lease
from dashboard.cluster.publisher import Publisher
from dashboard.history import locks, recorder
from dashboard.history.models import Minute, Node, Presence, Replica, Report, WatchLease
from dashboard.history.objects import objects_at
from dashboard.history.retention import expire_some
from dashboard.ingest.links import Arrival
from dashboard.outages import is_outage
from dashboard.usage.roll_up import roll_up_one
from tests.cluster.builders import node
from tests.dashboard.test_intake import DRIFTED, HEALTHY, closes
from tests.support.servers import wait_for
from tests.support.stories import MIDNIGHT, Story, report


@pytest.fixture
def story(committing_store, monkeypatch):
    for table in (Node, Replica, WatchLease):
        table.objects.all().delete()
    story = Story()
    monkeypatch.setattr(clock, "now", lambda: story.now)
    return story


@contextmanager
def holding(*rows):
    """Another process's transaction, with the rows locked. It gives a function that locks one more, or fails."""
    options = connection.settings_dict
    with psycopg.connect(
        host=options["HOST"], port=options["PORT"], user=options["USER"], dbname=options["NAME"]
    ) as db:

        def lock(row):
            db.execute(f"SELECT 1 FROM {row._meta.db_table} WHERE id = %s FOR NO KEY UPDATE NOWAIT", [row.pk])

        for row in rows:
            lock(row)
        yield lock


def in_thread(pool, work):
    def run():
        with closing(connection):
            return work()

    return pool.submit(run)


def is_someone_waiting():
    with connection.cursor() as cursor:
        cursor.execute("SELECT count(*) FROM pg_locks WHERE NOT granted")
        return cursor.fetchone()[0]


def assert_waits_without(work, held, then):
    """While `work` waits for the row `held`, the row `then` must be free. Otherwise the two would deadlock."""
    with ThreadPoolExecutor() as pool:
        with holding(held) as lock:
            done = in_thread(pool, work)
            wait_for(is_someone_waiting, "the work to reach the lock")
            lock(then)
        done.result()


def watcher(*names, **labels):
    index, healths = Index(), {kind.field: Health() for kind in KINDS}
    for health in healths.values():
        health.confirm()
    publisher = Publisher(index, healths, 30)

    def show(**labels):
        for name in names:
            index.put("nodes", name, entry_of(nodes.KIND, node(name, **labels), None))

    show(**labels)
    return publisher, show


def test_the_writer_locks_nodes_by_id_whatever_the_order_of_their_messages(story):
    agents = [story.agent(name, HEALTHY) for name in ("b", "a")]
    arrivals = [Arrival(agent.link, wire.State(9, story.now + 1, DRIFTED), story.now) for agent in reversed(agents)]
    first, second = Node.objects.order_by("pk")

    assert_waits_without(lambda: story.intake.take(arrivals, story.now), first, then=second)
    assert [agent.replies[-1] for agent in agents] == [wire.Ack([9])] * 2


@pytest.mark.parametrize(("held", "then"), [("a", "b"), ("b", "a")])
def test_the_watcher_holds_one_node_at_a_time(story, held, then):
    rows = {name: Node.objects.create(name=name) for name in ("a", "b")}

    assert_waits_without(watcher("a", "b")[0].step, rows[held], rows[then])
    assert Node.objects.filter(objects_at__gt=0).count() == 2


@pytest.mark.parametrize("party", ["writer", "roll-up"])
def test_a_node_is_locked_before_its_samples(story, party):
    agent = story.agent(state=HEALTHY)
    story.wait(80)
    agent.send(wire.Usage(99, MIDNIGHT + 2, b""))
    later = story.now + 2 * HOUR
    work = {"writer": lambda: story.intake.tick(story.now, flush_all=True), "roll-up": lambda: roll_up_one(later)}

    assert_waits_without(work[party], Node.objects.get(), then=Minute.objects.get())


def test_retention_and_the_chores_pass_over_what_is_locked(story, settings):
    settings.HISTORY_DAYS = 0.01
    for name in ("held", "free"):
        story.agent(name, HEALTHY).disconnect()
    Presence.objects.update(first=story.now - DAY)
    story.now += MINUTE
    held = Node.objects.get(name="held")

    with ThreadPoolExecutor() as pool, holding(held, held.presence_set.get()):
        in_thread(pool, lambda: (expire_some(story.now), story.intake.tick(story.now))).result(60)

    assert [run.node.name for run in Presence.objects.filter(first__gt=story.now - HOUR)] == ["free"]
    assert [one.name for one in Node.objects.filter(is_silent=True)] == ["free"]


def test_a_frozen_process_loses_its_locks(story, monkeypatch):
    monkeypatch.setattr(locks, "_IDLE_LIMIT", "200ms")
    row = Node.objects.create(name="a")

    def freeze():
        with ThreadPoolExecutor() as pool, locks.short_transaction():
            locks.locked(Node.objects.all()).get()
            assert in_thread(pool, lambda: Node.objects.filter(pk=row.pk).update(epoch=1)).result(60) == 1

    with closing(connection), pytest.raises(Error) as ended:
        freeze()
    assert is_outage(ended.value)


def test_a_connection_lost_in_mid_batch_acknowledges_none_of_it(story, monkeypatch):
    agents = [story.agent(name, HEALTHY) for name in ("a", "b")]
    arrivals = [Arrival(agent.link, wire.State(9, story.now + 1, DRIFTED), story.now) for agent in agents]
    write_entries = recorder.write_entries

    def lose_the_connection_at_b(node, entries):
        if node.name == "b":
            connection.cursor().execute("SELECT pg_terminate_backend(pg_backend_pid())")
        write_entries(node, entries)

    monkeypatch.setattr(recorder, "write_entries", lose_the_connection_at_b)
    with closing(connection), pytest.raises(Error):
        story.intake.take(arrivals, story.now)

    assert (wire.Ack([9]) in agents[0].replies, Report.objects.count()) == (False, 2)


def test_a_value_that_postgresql_refuses_costs_only_its_own_node(story):
    bystander = story.agent("bystander", HEALTHY)
    too_long_for_an_index = "".join(f"{number**7 % 65521:04x}" for number in range(1000))

    culprit = story.agent("culprit", report({f"{too_long_for_an_index}/pod/app": "1"}))
    bystander.state(DRIFTED)

    assert (closes(culprit), closes(bystander), bystander.replies[-1]) == ([1011], [], wire.Ack([2]))


def labels():
    return objects_at(Node.objects.get(name="a")).node.labels


def test_a_second_watcher_waits_until_the_first_has_stopped(story):
    (old, _), (new, _) = watcher("a", view="old"), watcher("a", view="new")
    for _ in range(20):
        story.now += 2000
        old.step()
        new.step()
    assert (labels(), Node.objects.get().objectsversion_set.count()) == ({"view": "old"}, 1)

    old.lease.release()
    story.now += 1000
    new.step()
    assert labels() == {"view": "new"}


def test_a_watcher_that_wakes_after_it_was_replaced_writes_nothing(story, monkeypatch):
    (old, show), (new, _) = watcher("a", view="old"), watcher("a", view="new")
    old.step()
    new.step()
    story.now += LAPSE_MS + 1
    new.step()

    monkeypatch.setattr(old.lease, "hold", lambda *_: True)  # It froze just after it had asked.
    show(view="stale")
    old.step()

    assert labels() == {"view": "new"}


def test_a_watcher_that_cannot_see_the_cluster_yields_to_one_that_can(story):
    blind, seeing = Lease(), Lease()
    turns = [
        (blind.hold(now, is_current=False), seeing.hold(now, is_current=True)) for now in range(5000, 30_000, 5000)
    ]

    assert turns == [(True, False)] * 3 + [(True, True), (False, True)]
