"""The writer waits for requests, but no request can stop it."""

import threading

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
