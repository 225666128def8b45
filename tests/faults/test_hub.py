"""News from several replicas, late, lost or piling up."""

from dashboard.live.hub import Hub
from dashboard.live.news import News
from dashboard.live.relay import Bulletin, Relay


class Listener:
    def __init__(self, hub):
        self.heard, self.resyncs = News(), 0
        hub.listeners.add(self)

    def hear(self, news):
        self.heard.merge(news)

    def resync(self):
        self.resyncs += 1


def summary(text, epoch):
    return News(summaries={"edge-07": text}, epochs={"edge-07": epoch})


def test_a_summary_from_before_an_agent_moved_does_not_replace_a_newer_one():
    hub = Hub()
    listener = Listener(hub)

    hub.publish(summary(b"older, here", 1))
    hub.publish_relayed(summary(b"newest, there", 2))
    hub.broadcast()
    hub.publish_relayed(summary(b"older, from a third", 1))
    hub.broadcast()

    assert listener.heard.summaries == {"edge-07": b"newest, there"}


def test_only_a_hole_in_one_replicas_numbers_calls_for_a_snapshot():
    hub = Hub()
    relay, listener, resyncs = Relay("here", hub, set), Listener(hub), []

    for replica, number in [("a", 1), ("b", 1), ("a", 2), ("here", 9), ("b", 2), ("a", 4), ("a", 5), ("c", 7)]:
        relay.take(Bulletin(replica, number, News(), set(), {}))
        resyncs.append(listener.resyncs)

    assert resyncs == [0, 0, 0, 0, 0, 1, 1, 2]


def test_an_agent_sends_live_samples_until_the_last_viewer_anywhere_has_left():
    hub, told = Hub(), []
    hub.attach_agent("edge-07", lambda watch: told.append(watch.live))

    hub.count_viewer("edge-07", 1)
    hub.set_watched_elsewhere({"edge-07"})
    hub.count_viewer("edge-07", -1)
    assert told == [True]
    hub.set_watched_elsewhere(set())
    assert told == [True, False]
