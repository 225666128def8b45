"""The writer waits for requests, but no request can stop it."""

import threading
from types import SimpleNamespace

import pytest

from dashboard import right_of_way as module
from dashboard.right_of_way import RightOfWay


@pytest.fixture
def patient(monkeypatch):
    """Only the limit that a test sets ends a wait."""
    for limit in ("_QUICK_SECONDS", "_LONGEST_WAIT_SECONDS"):
        monkeypatch.setattr(module, limit, 3600)
    return monkeypatch


def giving(way):
    writer = threading.Thread(target=way.give, daemon=True)
    writer.start()
    return writer


def has_ended(thread, seconds=30):
    thread.join(seconds)
    return not thread.is_alive()


def test_the_writer_goes_on_when_the_request_ends_even_with_an_error(patient):
    way = RightOfWay()
    with pytest.raises(LookupError), way.taken():  # noqa: PT012
        writer = giving(way)
        assert not has_ended(writer, seconds=0.05)
        raise LookupError

    assert has_ended(writer)


@pytest.mark.parametrize("limit", ["_QUICK_SECONDS", "_LONGEST_WAIT_SECONDS"])
def test_a_request_that_never_ends_does_not_stop_the_writer(patient, limit):
    patient.setattr(module, limit, 0.01)
    way = RightOfWay()
    with way.taken():
        assert has_ended(giving(way))


def test_waiting_uses_up_the_writers_patience(patient):
    patient.setattr(module, "_LONGEST_WAIT_SECONDS", 0.01)
    patient.setattr(module, "_MOST_OF_THE_TIME", 1e-9)
    way = RightOfWay()
    with way.taken():
        way.give()
        patient.setattr(way._ended, "wait_for", lambda *_: pytest.fail("it waited again"))
        way.give()


@pytest.mark.parametrize(
    ("age_seconds", "behind_seconds_ago", "in_transaction", "pauses"),
    [
        pytest.param(1.125, 0, False, [0.5], id="long-while-the-writer-is-behind"),
        pytest.param(60, 0, False, [1], id="never-for-long"),
        pytest.param(0.9, 0, False, [], id="quick"),
        pytest.param(60, 2, False, [], id="the-writer-has-caught-up"),
        pytest.param(60, 0, True, [], id="it-may-hold-the-writers-lock"),
    ],
)
def test_which_requests_pause_for_the_writer(monkeypatch, age_seconds, behind_seconds_ago, in_transaction, pauses):
    slept, now = [], 0
    monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=lambda: now, sleep=slept.append))
    way = RightOfWay()
    paced, context = way.pacer(), {"connection": SimpleNamespace(in_atomic_block=in_transaction)}
    now = age_seconds - behind_seconds_ago
    way.claim()
    now = age_seconds

    assert [paced(lambda statement, *_: statement, one, (), False, context) for one in "ab"] == ["a", "b"]
    assert slept == pauses
