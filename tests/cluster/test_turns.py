import threading

from dashboard.history import turns
from tests.support.servers import wait_for


def test_a_waiting_thread_goes_before_one_that_comes_straight_back(monkeypatch):
    monkeypatch.setattr(turns, "_PATIENCE_SECONDS", 60)
    order = []

    def write(name):
        with turns.taking_turns():
            order.append(name)

    waiter = threading.Thread(target=write, args=["waiter"])
    with turns.taking_turns():
        waiter.start()
        wait_for(turns._next_in_line.locked)
    write("busy")
    waiter.join()

    assert order == ["waiter", "busy"]


def test_a_thread_that_hangs_in_its_turn_does_not_hold_the_others_for_ever(monkeypatch):
    monkeypatch.setattr(turns, "_PATIENCE_SECONDS", 0.01)
    with turns.taking_turns():
        with turns.taking_turns():
            pass
        assert turns._writing.locked()
    assert not turns._writing.locked()
