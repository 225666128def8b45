"""What is stored, for which nodes, and when."""

import threading

import pytest
from django.db import OperationalError

from cpumodel.kinds.nodes import NodeObject
from cpumodel.objects import ClusterObjects
from dashboard import clock
from dashboard.cluster import feed, publisher
from dashboard.history.models import Node, WatchStatus
from dashboard.history.objects import store_objects
from tests.cluster.builders import node, pod
from tests.support.servers import wait_for

UNKNOWN = ClusterObjects(unavailable={"nodes": "it is down"})


def test_a_change_writes_only_its_node(rig, monkeypatch):
    monkeypatch.setattr(publisher, "BEAT_MS", 10**9)
    nodes = [node(f"n{number}") for number in range(60)]
    rig.show(*nodes)
    rig.start()
    rig.until(lambda: all(rig.versions(f"n{number}") for number in range(60)))
    written = []
    monkeypatch.setattr(publisher, "store_objects", lambda name, *_: written.append(name))
    rig.show({**nodes[0], "spec": {"podCIDR": "not kept"}}, *nodes[1:], pod("p", "n7"))

    rig.until(lambda: written)
    rig.until_asked_again("nodes", 1)
    assert written == ["n7"]


def test_a_node_is_deleted_and_comes_back(rig):
    rig.show(node("a"), pod("p", "a"))
    rig.start()
    rig.until(rig.pods)
    rig.show(pod("p", "a"))
    rig.until(lambda: rig.objects().is_deleted)
    rig.show()
    rig.until(lambda: rig.pods() == [])
    assert rig.objects().is_deleted
    rig.show(node("a"))
    rig.until(lambda: rig.objects().node and not rig.objects().is_deleted)


def test_a_malformed_node_is_not_deleted(rig):
    rig.show(node("a"))
    rig.start()
    rig.until(rig.versions)
    rig.show({**node("a"), "status": {"capacity": {"cpu": "many"}}})

    rig.until(lambda: rig.objects().skipped)
    assert not rig.objects().is_deleted


def test_at_start_only_a_real_node_that_had_an_object_is_deleted(rig):
    simulated = ClusterObjects(nodes=[NodeObject("demo", {"coreatlas.io/simulated": "true"})])
    store_objects("demo", simulated, 1)
    store_objects("never", ClusterObjects(nodes=[]), 1)
    for name in ("gone", "gone-in-an-outage"):
        store_objects(name, ClusterObjects(nodes=[NodeObject(name)]), 1)
    store_objects("gone-in-an-outage", UNKNOWN, 2)
    rig.show(node("a"))
    rig.start()
    rig.until(rig.versions)

    assert rig.objects("gone").is_deleted
    assert rig.objects("gone-in-an-outage").is_deleted
    assert not rig.objects("never").is_deleted
    assert rig.objects("demo") == simulated


@pytest.mark.parametrize("late", ["nodes", "pods", "resourceclaims"])
def test_a_restart_writes_nothing_before_its_first_lists(rig, late):
    rig.show(node("a"), pod("p", "a"))
    rig.start()
    rig.until(rig.pods)
    rig.api.fault = lambda request: request.plural == late and request.refuse(503)
    rig.start(outage_seconds=600 if late == "resourceclaims" else 0.1)
    rig.until_asked_again(late, 4)
    rig.api.fault = None
    rig.show(node("a"), pod("p", "a"), node("b"))

    rig.until(lambda: rig.objects("b").nodes and not rig.objects("b").unavailable)
    assert rig.versions() == 1


def test_a_kind_that_keeps_failing_holds_nothing_back_for_ever(rig):
    rig.show(node("a"), pod("p", "a"))
    rig.api.fault = lambda request: request.plural == "resourceclaims" and request.refuse(500)
    rig.start(outage_seconds=0.3)

    assert rig.until(rig.pods) == ["p"]
    assert (rig.objects().claims, list(rig.objects().unavailable)) == (None, ["claims"])


def test_every_node_is_written_again_after_a_lapse(rig, monkeypatch):
    rig.show(node("a"))
    rig.start()
    rig.until(lambda: rig.versions() and WatchStatus.objects.exists())
    store_objects("a", UNKNOWN, clock.now())
    later = clock.now() + 60_000
    monkeypatch.setattr(clock, "now", lambda: later)

    rig.until(lambda: rig.objects().node)
    assert WatchStatus.objects.get(pk=1).current_at == later


def test_the_status_stands_still_while_pods_are_not_current(rig, monkeypatch):
    monkeypatch.setattr(publisher, "BEAT_MS", 1)
    rig.start()
    rig.until(WatchStatus.objects.exists)
    rig.api.fault = lambda request: request.plural == "pods" and request.refuse(503)
    rig.until_asked_again("pods")
    before = WatchStatus.objects.get().current_at
    rig.until_asked_again("pods")

    assert WatchStatus.objects.get().current_at == before


def test_the_cause_is_written_again_after_the_dashboard_gives_the_watcher_up(rig, monkeypatch):
    monkeypatch.setattr(publisher, "BEAT_MS", 1)
    WatchStatus.objects.create(pk=1, current_at=1)
    rig.show(node("a"))
    rig.api.fault = lambda request: request.plural == "pods" and request.refuse(403)
    rig.start()
    rig.until(rig.versions)
    store_objects("a", UNKNOWN, clock.now())
    WatchStatus.objects.all().delete()

    assert "forbidden" in rig.until(lambda: rig.objects().unavailable.get("pods"))


def test_a_failed_write_loses_nothing(rig, monkeypatch):
    def locked(*_):
        raise OperationalError("database is locked")

    rig.show(node("a"), node("b"))
    rig.start()
    rig.until(rig.versions)
    with monkeypatch.context() as patch:
        patch.setattr(publisher, "store_objects", locked)
        rig.show(node("b"))
        with pytest.raises(OperationalError):
            wait_for(rig.publisher.step)

    rig.until(lambda: rig.objects().is_deleted)


def test_a_batch_that_takes_too_long_leaves_the_rest_for_the_next(rig, monkeypatch):
    monkeypatch.setattr(publisher, "_LOCK_SECONDS", -1)
    rig.show(node("a"), node("b"), node("c"))
    rig.start()
    wait_for(lambda: rig.publisher.step() or Node.objects.exists())

    assert Node.objects.count() == 1
    rig.until(lambda: Node.objects.count() == 3)


def test_after_a_lapse_only_the_nodes_that_were_written_are_looked_at(rig, monkeypatch):
    monkeypatch.setattr(publisher, "BEAT_MS", 10**9)
    rig.show(node("a"), node("b"))
    rig.start()
    rig.until(lambda: rig.objects("a").node and rig.objects("b").node)
    WatchStatus.objects.all().delete()
    rig.start()
    rig.until(WatchStatus.objects.exists)
    store_objects("b", UNKNOWN, clock.now())
    looked_at, later = [], clock.now() + 10**10
    monkeypatch.setattr(publisher, "store_objects", lambda name, *_: looked_at.append(name))
    monkeypatch.setattr(clock, "now", lambda: later)

    assert rig.until(lambda: looked_at) == ["b"]


def test_a_long_first_list_shows_in_the_status_without_making_it_current(rig, monkeypatch):
    monkeypatch.setattr(feed, "PAGE_SIZE", 1)
    WatchStatus.objects.create(pk=1, current_at=1)
    rig.show(node("a"), pod("p", "a"), pod("q", "a"))
    last_page = threading.Event()
    rig.api.fault = lambda request: "continue" in request.query and not last_page.wait(60)
    rig.start()

    rig.until(lambda: WatchStatus.objects.get().listing_at)
    assert (WatchStatus.objects.get().current_at, rig.versions()) == (1, 0)
    last_page.set()
    assert rig.until(rig.pods) == ["p", "q"]
