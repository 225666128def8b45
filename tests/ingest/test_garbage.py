import asyncio
import gc
import io
import platform
import subprocess
import sys
import weakref

import pytest

from dashboard import garbage
from dashboard.api import parsers


class Cycle:
    def __init__(self):
        self.itself = self


@pytest.fixture
def collector(monkeypatch):
    """Only it collects."""
    thresholds = gc.get_threshold()
    monkeypatch.setattr(parsers, "collector", garbage.Collector())
    gc.disable()
    yield parsers.collector
    gc.set_threshold(*thresholds)
    gc.enable()


def young_and_old_cycle():
    old = Cycle()
    gc.collect()
    return weakref.ref(Cycle()), weakref.ref(old)


def test_young_cycles_go_at_the_next_turn_and_old_ones_at_a_later_one(collector, monkeypatch):
    cycles = young_and_old_cycle()
    left = []

    async def turn(seconds):
        left.append([cycle() is not None for cycle in cycles])
        if len(left) == 4:
            raise TimeoutError

    monkeypatch.setattr(garbage, "_TURNS_PER_FULL_SEARCH", 3)
    monkeypatch.setattr(garbage.asyncio, "sleep", turn)
    with pytest.raises(TimeoutError):
        asyncio.run(collector.collect_forever())

    assert left == [[True, True], [False, True], [False, True], [False, False]]


def test_large_bodies_do_not_wait_for_the_clock(collector, monkeypatch):
    monkeypatch.setattr(garbage, "_MOST_BYTES", {garbage._YOUNG: 1000, garbage._ALL: 2000})
    cycles, left = young_and_old_cycle(), []

    for _ in range(4):
        parsers.JsonParser().parse(io.BytesIO(b"{}".ljust(600)))
        left.append([cycle() is not None for cycle in cycles])

    assert left == [[True, True], [False, True], [False, True], [False, False]]


FREE_BETWEEN_KEPT = """
import psutil
from dashboard.garbage import give_back_free_memory

kept = [b"x" * 50_000 for _ in range(2000)][19::20]
before = psutil.Process().memory_info().rss
give_back_free_memory()
print(before - psutil.Process().memory_info().rss)
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc is asked")
def test_memory_between_blocks_in_use_goes_back_to_the_system():
    given_back = subprocess.run([sys.executable, "-c", FREE_BETWEEN_KEPT], check=True, capture_output=True).stdout

    assert int(given_back) > 50e6
