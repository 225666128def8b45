"""What is far more than usual must cost the writer neither its memory nor its turn."""

from cpumodel import wire
from cpumodel.moments import MINUTE
from cpumodel.objects import UNWATCHED
from dashboard.history.models import Minute, Node, WatchStatus
from dashboard.history.objects import objects_at, store_objects
from dashboard.ingest import chores
from dashboard.usage.samples import Samples, uncommitted_usage
from tests.dashboard.test_cluster_join import objects
from tests.dashboard.test_intake import HEALTHY


def test_what_a_minute_has_no_room_for_is_acknowledged_but_not_held(story):
    agent = story.agent(state=HEALTHY)

    # Repeats take no room.
    agent.send(*[wire.Counters(100 + n, agent.time + max(0, n - 20), []) for n in range(50)])
    agent.send(*[wire.Usage(150 + n, agent.time + max(0, n - 20), b"") for n in range(100)])

    assert len(uncommitted_usage.of("edge-07")) == 60
    story.intake.tick(story.now + 2 * MINUTE)
    assert (agent.replies[-1], uncommitted_usage.of("edge-07")) == (wire.Ack(list(range(100, 250))), {})
    stored = Samples.of_row(*Minute.objects.values_list("usage", "counters").get())
    assert (len(stored.usage), len(stored.counters)) == (60, 10)


def test_a_lost_watchers_objects_are_forgotten_in_steps_and_only_until_it_is_back(story, monkeypatch):
    def watcher_stores_all():
        WatchStatus.objects.update_or_create(pk=1, defaults={"current_at": story.now})
        for name in "abcde":
            store_objects(name, objects(name), story.now)

    def forgotten_after_a_tick():
        story.intake.tick(story.now)
        return sum(objects_at(node).unavailable == UNWATCHED.unavailable for node in Node.objects.all())

    monkeypatch.setattr(chores, "_SHARE", 2)
    story.restart()
    watcher_stores_all()
    story.now += 2 * MINUTE
    assert forgotten_after_a_tick() == 2

    watcher_stores_all()
    assert forgotten_after_a_tick() == 0

    story.now += 2 * MINUTE
    assert [(forgotten_after_a_tick(), WatchStatus.objects.count()) for _ in range(3)] == [(2, 1), (4, 1), (5, 0)]
