"""Packed usage and counters must give back exactly what went in."""

import random
from itertools import islice

import numpy as np
import pytest

from benchmarks.workload.load import samples
from cpumodel.moments import HOUR, MINUTE, SECOND
from cpumodel.report import ContainerCounters, CpuCounters
from dashboard.history.packing import pack
from dashboard.usage.hours import pack_usage, unpack_usage
from dashboard.usage.readings import Readings
from dashboard.usage.tables import pack_table, unpack_table, unpack_tables

START = 500_000 * HOUR
LARGEST = 2**63 - 1


@pytest.mark.parametrize("kind", [np.uint8, np.uint16, np.uint32, np.uint64])
@pytest.mark.parametrize("shape", [(0, 0), (0, 3), (3, 0), (1, 1), (9, 2), (40, 50)])
def test_any_table_comes_back(kind, shape):
    rng, most = np.random.default_rng(1), np.iinfo(kind).max
    noise = rng.integers(0, most, shape, kind, endpoint=True)
    extremes, walks = (noise & 1) * most, np.cumsum(noise % 3, axis=1, dtype=kind) - 2
    table = np.concatenate([noise, extremes, walks, np.full(shape, most, kind)])
    rng.shuffle(table)

    assert np.array_equal(unpack_table(pack_table(table)), table)
    several = [table, table[::-1], ~table]
    assert np.array_equal(unpack_tables([pack_table(one) for one in several]), several)


@pytest.mark.parametrize("count", [0, 1, 360, 3600])
def test_samples_of_any_length_at_any_time_come_back(count):
    rng = random.Random(count)
    times = rng.sample(range(START, START + HOUR), count)
    usage = {at: bytes(rng.choices([0, 37, 100, 255], k=rng.choice([0, 3, 16]))) for at in times}

    assert unpack_usage(pack_usage(usage, START), START) == usage


def test_an_hour_of_busy_cpus_takes_under_75_bytes_a_sample():
    usage = dict(zip(range(START, START + HOUR, 10 * SECOND), islice(samples(0), 360), strict=True))

    assert len(pack_usage(usage, START)) < 75 * 360


def readings_of(by_time):
    return Readings.of_packed({at: pack(readings) for at, readings in by_time.items()})


@pytest.mark.parametrize("minutes", [0, 1, 60])
def test_counters_come_back_with_what_was_unknown(minutes):
    rng = random.Random(minutes)

    def counts():
        return CpuCounters(*(rng.choice([None, 0, LARGEST, rng.randrange(10**12)]) for _ in range(4)))

    def reading(name):
        return ContainerCounters(name, counts(), rng.choice([None, counts()]), rng.choice([0, MINUTE, LARGEST]))

    times = range(START, START + minutes * MINUTE, MINUTE)
    by_time = {at: [reading(name) for name in sorted(rng.sample("abcdef", 3))] for at in times}

    assert Readings.unpacked(readings_of(by_time).packed(START), START).by_time() == by_time


@pytest.mark.parametrize(
    ("first", "then", "growth", "interval_ms"),
    [
        pytest.param((1, 2, 3, 4), (10, 20, 30, 40), (11, 22, 33, 44), 20, id="sum"),
        pytest.param((1, None, 3, 0), (10, 20, None, 0), (11, None, None, 0), 20, id="unknown-stays-unknown"),
        pytest.param(None, (10, 20, 30, 40), (10, 20, 30, 40), 10, id="first-reading"),
        pytest.param((1, 2, 3, 4), None, (1, 2, 3, 4), 10, id="no-growth-later"),
        pytest.param(None, None, None, 10, id="no-growth"),
        pytest.param((LARGEST, 0, 0, 0), (LARGEST, 0, 0, 0), (LARGEST, 0, 0, 0), 20, id="no-overflow"),
    ],
)
def test_a_step_has_its_last_total_and_all_its_growth(first, then, growth, interval_ms):
    def reading(total, recent, interval_ms=10):
        return ContainerCounters("a", CpuCounters(total, None, 0, 0), recent and CpuCounters(*recent), interval_ms)

    by_time = {START + 1: [reading(5, first)], START + 2: [reading(7, then)], START + MINUTE: [reading(9, None)]}

    assert readings_of(by_time).regrouped(MINUTE).by_time() == {
        START: [reading(7, growth, interval_ms)],
        START + MINUTE: [reading(9, None)],
    }
