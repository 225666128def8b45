"""Series, roll-ups and retention, on a clock that the test moves."""

import random

import pytest

from cpumodel import wire
from cpumodel.moments import DAY, HOUR, MINUTE, SECOND, rfc3339
from cpumodel.report import ContainerCounters, CpuCounters, short_id
from dashboard.history import models
from dashboard.history.retention import expire_some
from dashboard.usage import roll_up
from dashboard.usage.roll_up import roll_up_one
from tests.support.hosts import container_id
from tests.support.stories import MIDNIGHT, report

USAGE = "nodes/edge-07/usage/"
UPF = "telco/upf/app"
NIGHT = {"start": rfc3339(MIDNIGHT), "end": rfc3339(MIDNIGHT + 3 * HOUR)}


def run(step, now):
    return sum(1 for _ in iter(lambda: step(now), False))


def chunk_counts():
    return [models.Chunk.objects.filter(step_seconds=step).count() for step in (10, 300, 3600)]


def send_backlog(story, agent, messages):
    story.now = max(story.now, *(message.at for message in messages))
    agent.connect()
    agent.send(*messages)
    story.intake.tick(story.now, flush_all=True)


@pytest.fixture
def samples(story):
    """80 minutes of random load, less a stretch in the middle. CPU 3 is sometimes unknown, and CPU 15 always."""
    rng, agent = random.Random(1), story.agent(state=report({UPF: "1,9"}))
    times = [MIDNIGHT + 3 * SECOND + step * 10 * SECOND for step in range(480) if not 100 <= step < 170]
    loads = {at: bytearray(rng.choices(range(101), k=15)) for at in times}
    for load in list(loads.values())[::3]:
        load[3] = wire.UNKNOWN_PERCENT
    minute = CpuCounters(90_000_000, 600, 60, 1_000_000)
    reading = ContainerCounters(short_id(container_id(UPF)), minute, minute, MINUTE)
    counters = [wire.Counters(1, at, [reading]) for at in times[::6]]
    send_backlog(story, agent, [*(wire.Usage(1, at, bytes(load)) for at, load in loads.items()), *counters])
    return loads


def assert_series_matches(series, samples, step_ms):
    assert series["cpus"] == list(range(16))
    for place, (time, means, peaks) in enumerate(zip(series["times"], series["mean"], series["peak"], strict=True)):
        start = MIDNIGHT + place * step_ms
        loads = [load for at, load in samples.items() if start <= at < start + step_ms]
        assert time == rfc3339(start)
        if not loads:
            assert (means, peaks) == (None, None)
            continue
        known = [[load[cpu] for load in loads if load[cpu] <= 100] for cpu in range(15)] + [[]]
        assert peaks == [max(values, default=None) for values in known]
        assert means == [pytest.approx(sum(values) / len(values), abs=0.11) if values else None for values in known]


@pytest.mark.parametrize("step", [10, 60, 70, 300, 900, 3600])
def test_means_and_peaks_at_any_step(api, samples, step):
    start = rfc3339(MIDNIGHT - MIDNIGHT % (step * SECOND))
    shifted = {at + MIDNIGHT % (step * SECOND): load for at, load in samples.items()}

    series = api.json(USAGE, **{**NIGHT, "step": step})

    assert (series["times"][0], series["step"]) == (start, step)
    series["times"] = [rfc3339(MIDNIGHT + place * step * SECOND) for place in range(len(series["times"]))]
    assert_series_matches(series, shifted, step * SECOND)


def test_roll_ups_keep_means_and_peaks_after_their_samples_are_gone(story, api, samples):
    for days, counts, step in ((1.5, [2, 2, 1], 10), (3, [0, 2, 1], 300), (32, [0, 0, 1], 3600)):
        story.now = MIDNIGHT + round(days * DAY)
        run(roll_up_one, story.now)
        run(expire_some, story.now)

        assert chunk_counts() == counts
        assert_series_matches(api.json(USAGE, step=step, **NIGHT), samples, step * SECOND)


def test_a_series_joins_what_is_rolled_up_with_what_is_not(story, api, samples):
    assert run(roll_up_one, story.now) == 1

    for step in (300, 3600):
        assert_series_matches(api.json(USAGE, step=step, **NIGHT), samples, step * SECOND)


def test_rolling_up_twice_changes_nothing(story, samples):
    def stored():
        return [
            (bytes(chunk.usage), bytes(chunk.counters))
            for chunk in models.Chunk.objects.order_by("step_seconds", "start")
        ]

    minutes = list(models.Minute.objects.all())
    run(roll_up_one, story.now + 2 * DAY)
    once = stored()
    assert run(roll_up_one, story.now + 2 * DAY) == 0

    models.Minute.objects.bulk_create(minutes)
    assert run(roll_up_one, story.now + 2 * DAY) == 3
    assert stored() == once


def test_a_late_sample_reaches_the_roll_ups(story, api, samples):
    story.now = MIDNIGHT + DAY + HOUR
    run(roll_up_one, story.now)
    late = {MIDNIGHT + 5 * SECOND: bytearray([100] * 15)}

    send_backlog(story, story.agent(), [wire.Usage(1, at, bytes(load)) for at, load in late.items()])

    assert_series_matches(api.json(USAGE, step=3600, **NIGHT), samples | late, HOUR)
    assert run(roll_up_one, story.now) == 2
    assert_series_matches(api.json(USAGE, step=3600, **NIGHT), samples | late, HOUR)


def test_a_sample_that_comes_while_its_hour_is_rolled_up_is_not_lost(story, api, samples, monkeypatch):
    late, agent, pack_usage = {MIDNIGHT + 5 * SECOND: bytearray([100] * 15)}, story.agent(), roll_up.pack_usage
    story.now += MINUTE

    def interrupted(*arguments):
        send_backlog(story, agent, [wire.Usage(1, at, bytes(load)) for at, load in late.items()])
        return pack_usage(*arguments)

    monkeypatch.setattr(roll_up, "pack_usage", interrupted)
    run(roll_up_one, story.now)

    assert chunk_counts() == [1, 1, 0]
    for step in (60, 300):
        assert_series_matches(api.json(USAGE, step=step, **NIGHT), samples | late, step * SECOND)


def test_a_packed_hour_answers_as_its_minutes_did(story, api, samples):
    def answers():
        series = [api.json(route, step=60, **NIGHT) for route in (USAGE, "nodes/edge-07/container-usage/")]
        return series, api.json("nodes/edge-07/", at=rfc3339(MIDNIGHT + HOUR + SECOND))

    before = answers()
    run(roll_up_one, story.now + HOUR)

    assert (models.Minute.objects.count(), answers()) == (0, before)
    assert before[1]["containers"][0]["usage"]["cpu_seconds"] == 90


def test_a_clock_that_goes_back_into_a_packed_hour_keeps_the_samples_before(story, api, samples):
    run(roll_up_one, story.now)
    story.now = MIDNIGHT + 10 * MINUTE
    story.restart()

    story.agent(state=report())
    story.now += 3 * HOUR

    kept = {at: load for at, load in samples.items() if at < MIDNIGHT + 10 * MINUTE}
    for step in (10, 300):
        assert_series_matches(api.json(USAGE, step=step, **NIGHT), kept, step * SECOND)


def test_a_clock_that_goes_back_over_midnight_takes_the_days_roll_up_back(story, api, samples):
    story.now = MIDNIGHT + DAY + 5 * MINUTE
    run(roll_up_one, story.now)
    story.now = MIDNIGHT + HOUR + 10 * MINUTE
    story.restart()

    story.agent(state=report())
    story.now += DAY

    kept = {at: load for at, load in samples.items() if at < MIDNIGHT + HOUR + 10 * MINUTE}
    assert_series_matches(api.json(USAGE, step=3600, **NIGHT), kept, HOUR)
    run(roll_up_one, story.now)
    assert chunk_counts() == [2, 2, 1]
    assert_series_matches(api.json(USAGE, step=3600, **NIGHT), kept, HOUR)


def test_a_stray_sample_does_not_replace_a_roll_up_whose_samples_are_gone(story, api, samples):
    story.now = MIDNIGHT + 3 * DAY
    run(roll_up_one, story.now)
    run(expire_some, story.now)

    send_backlog(story, story.agent(), [wire.Usage(1, MIDNIGHT + 5 * SECOND, bytes(15))])
    run(roll_up_one, story.now)

    assert_series_matches(api.json(USAGE, step=300, **NIGHT), samples, 300 * SECOND)


def test_retention_removes_only_what_is_due(samples, settings):
    assert run(expire_some, MIDNIGHT + 100 * DAY) == 0  # Nothing is rolled up yet.
    run(roll_up_one, MIDNIGHT + 2 * DAY)

    def left_at(age):
        run(expire_some, MIDNIGHT + age)
        return chunk_counts()

    assert [left_at(49 * HOUR - 1), left_at(49 * HOUR), left_at(50 * HOUR)] == [[2, 2, 1], [1, 2, 1], [0, 2, 1]]
    assert [left_at(31 * DAY - 1), left_at(31 * DAY)] == [[0, 2, 1], [0, 0, 1]]
    settings.USAGE_HOURLY_DAYS = 500
    assert left_at(501 * DAY - 1) == [0, 0, 1]
    assert left_at(501 * DAY) == [0, 0, 0]
    assert not models.Node.objects.exists()


def test_retention_of_intervals_keeps_everything_from_its_horizon_on(story, api, settings):
    agent = story.agent(state=report({UPF: "1,9", "db/old/app": "2"}, enforced={"db/old/app": "2-3"}))
    story.wait(60)
    agent.state(report({UPF: "1,9"}, enforced={UPF: "1"}))
    story.wait(120)
    agent.state(report({UPF: "1,9", "db/new/app": "2,10"}, enforced={UPF: "1"}))
    story.wait(60)
    horizon = MIDNIGHT + 2 * MINUTE
    asked = [(route, {"at": rfc3339(horizon)}) for route in ("nodes/edge-07/", "assignments/", "pools/", "findings/")]
    asked += [("events/", {"start": rfc3339(horizon)}), ("nodes/edge-07/", {})]
    before = [api.json(route, **filters) for route, filters in asked]

    settings.HISTORY_DAYS = 1
    run(expire_some, horizon + DAY)

    assert [api.json(route, **filters) for route, filters in asked] == before
    assert api.all("assignments/", pod="old", start=0) == api.all("events/", end=rfc3339(horizon)) == []
    assert ([f["subjects"] for f in api.all("findings/")], models.Report.objects.count()) == ([[UPF]], 2)
    assert api.get("nodes/edge-07/", at=rfc3339(horizon - 1)).status_code == 404


def test_cpu_time_and_throttling_survive_roll_ups(story, api, samples):
    def first_hour():
        (container,) = api.json("nodes/edge-07/container-usage/", step="1h", **NIGHT)["containers"]
        assert container["subject"] == UPF
        assert container["cpu_seconds"][2] is None
        return [container[key][0] for key in ("cpu_seconds", "cpus_used", "throttled_seconds", "throttled_percent")]

    readings = sum(at < MIDNIGHT + HOUR for at in list(samples)[::6])
    assert first_hour() == [90 * readings, 1.5, readings, 10]
    assert api.json("nodes/edge-07/", at=rfc3339(MIDNIGHT + MINUTE))["containers"][0]["usage"]["cpus_used"] == 1.5

    story.now += 40 * DAY
    run(roll_up_one, story.now)
    run(expire_some, story.now)
    assert first_hour() == [90 * readings, 1.5, readings, 10]


def test_gaps_are_given_exactly(story, api, samples):
    series = api.json(USAGE, start=rfc3339(MIDNIGHT + MINUTE), end="now")

    assert series["gaps"] == [{"start": rfc3339(MIDNIGHT + 1023 * SECOND), "end": rfc3339(MIDNIGHT + 1703 * SECOND)}]


def test_the_cpus_are_given_even_without_samples(story, api):
    story.agent(state=report())

    series = api.json(USAGE)

    assert (series["cpus"], series["step"], len(series["times"])) == (list(range(16)), 10, 361)
    assert set(series["mean"]) == set(series["peak"]) == {None}


def test_the_newest_samples_show_before_their_minute_is_committed(story, api):
    story.agent(state=report()).load = bytes([40] * 16)
    story.wait(20)

    assert [row and row[0] for row in api.json(USAGE, start=rfc3339(MIDNIGHT), step=10)["mean"]] == [None, 40, 40]


def test_jitter_around_a_steps_edge_is_no_gap(story, api):
    times = [9_990, 20_010, 29_990, 60_010]
    send_backlog(story, story.agent(state=report()), [wire.Usage(1, MIDNIGHT + at, bytes([7])) for at in times])

    series = api.json(USAGE, start=rfc3339(MIDNIGHT), step=10)

    assert [row and row[0] for row in series["mean"]] == [7, 7, 7, None, None, None, 7]


@pytest.mark.parametrize(
    ("query", "suggested"),
    [({"start": "-2d", "step": 10}, 20), ({"start": "-1h", "step": 1}, 10), ({"start": 0, "step": "1h"}, 3 * 86400)],
)
def test_a_query_too_large_is_refused_with_the_step_that_would_do(story, api, query, suggested):
    story.agent(state=report())

    reply = api.get(USAGE, **query)

    assert (reply.status_code, reply.json()["suggested_step"]) == (400, suggested)
    assert f"step={suggested}" in reply.json()["step"][0]
    assert api.get(USAGE, **{**query, "step": suggested}).status_code == 200


def test_a_step_finer_than_what_is_kept_is_refused_rather_than_shown_as_a_gap(story, api, samples):
    story.now += 5 * DAY
    run(roll_up_one, story.now)
    run(expire_some, story.now)

    assert api.get(USAGE, step=60, **NIGHT).json()["suggested_step"] == api.json(USAGE, **NIGHT)["step"] == 300
