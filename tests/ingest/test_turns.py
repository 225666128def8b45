"""What is taken at once, and what waits for company."""

import selectors
import socket

from cpumodel import wire
from cpumodel.moments import HOUR, SECOND
from dashboard import selector
from dashboard.ingest.inbox import Inbox
from dashboard.ingest.links import Arrival, Link
from tests.support.stories import MIDNIGHT, report

REPORT = report()


def put(inbox, name, *messages, received_at=MIDNIGHT):
    link = Link(name, print)
    for message in messages:
        inbox.put(Arrival(link, message, received_at))


def names(taken):
    return [link.name for link in taken]


def test_samples_wait_for_a_round_unless_a_state_follows_them():
    inbox, sample, state = Inbox(), wire.Usage(1, MIDNIGHT, b""), wire.State(2, MIDNIGHT, REPORT)
    put(inbox, "calm", sample, received_at=MIDNIGHT - SECOND)
    put(inbox, "changed", sample, state)

    (arrivals,) = inbox.take(is_round=False).values()
    assert ([one.message for one in arrivals], inbox.lag_ms(MIDNIGHT)) == ([sample, state], SECOND)
    assert (names(inbox.take(is_round=True)), len(inbox), inbox.lag_ms(MIDNIGHT)) == (["calm"], 0, 0)


def test_a_live_state_passes_the_backlogs_which_drain_without_a_pause():
    inbox = Inbox()
    for name in "abc":
        put(inbox, name, *[wire.State(1, MIDNIGHT - HOUR, REPORT)] * 100)
    inbox.press()
    assert names(inbox.take(is_round=False)) == ["a"]

    put(inbox, "live", wire.State(1, MIDNIGHT, REPORT))
    assert [names(inbox.take(is_round=False)) for _ in range(3)] == [["live", "b"], ["c"], []]


def test_a_storm_of_states_does_not_keep_samples_waiting():
    inbox = Inbox()
    put(inbox, "calm", wire.Usage(1, MIDNIGHT, b""))
    for number in range(1000):
        put(inbox, str(number), wire.State(1, MIDNIGHT, REPORT))

    assert "calm" in names(inbox.take(is_round=True))
    assert len(inbox) > 900


def test_a_patient_socket_wakes_an_idle_loop_and_then_waits_for_the_end_of_the_nap(monkeypatch):
    monkeypatch.setattr(selector, "_NAP_SECONDS", 3600)
    (agent, agents_end), (browser, browsers_end) = socket.socketpair(), socket.socketpair()

    def ready(timeout=0):
        return sorted(key.data for key, _ in two_speeds.select(timeout))

    with agent, agents_end, browser, browsers_end, selector.TwoSpeedSelector() as two_speeds:
        two_speeds.register(agent.fileno(), selectors.EVENT_READ, "agent")
        two_speeds.register(browser.fileno(), selectors.EVENT_READ, "browser")
        two_speeds.set_patient(agent.fileno(), True)
        assert ready() == []

        agents_end.send(b"unread")
        assert (ready(None), ready()) == (["agent"], [])
        browsers_end.send(b"unread")
        assert ready(None) == ["browser"]
        two_speeds.end_nap()
        assert (ready(), ready()) == (["agent", "browser"], ["browser"])
        two_speeds.set_patient(agent.fileno(), False)
        assert ready() == ["agent", "browser"]
