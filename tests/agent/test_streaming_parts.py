import asyncio
import random

import pytest

from cpumodel import wire
from cpumodel.moments import HOUR, MINUTE
from cpumodel.report import CpuCounters, NodeReport
from nodeagent.outbox import KEEP_BYTES, Outbox
from nodeagent.readers.cpu_times import busy_percent, parse_cpu_times
from nodeagent.roots.folder import FolderRoot
from nodeagent.sampling import CounterSampler
from nodeagent.scanner import Scanner
from nodeagent.stream import pause_seconds
from nodeagent.watcher import Watcher


def numbers(outbox):
    return [number for number, _ in outbox.after(0)]


def test_the_outbox_keeps_what_is_not_acknowledged():
    outbox = Outbox()
    for number in (1, 2, 3):
        outbox.add(wire.Usage(number, number, b""))

    outbox.acknowledge([2, 99])

    assert numbers(outbox) == [1, 3]


def test_the_outbox_keeps_an_hour_and_the_state_that_it_began_in():
    outbox = Outbox()
    outbox.add(wire.State(1, 0, NodeReport()))
    outbox.add(wire.State(2, MINUTE, NodeReport()))
    outbox.add(wire.Usage(3, 2 * MINUTE, b""))
    outbox.add(wire.Usage(4, 3 * MINUTE, b""))

    outbox.add(wire.Usage(5, HOUR + 3 * MINUTE, b""))

    assert numbers(outbox) == [2, 4, 5]


def test_the_outbox_is_bounded_in_size():
    outbox, percent = Outbox(), bytes(random.Random(0).choices(range(101), k=8192))
    for number in range(1, 700):
        outbox.add(wire.Usage(number, number, percent))

    assert KEEP_BYTES - 8192 < sum(len(frame) for _, frame in outbox.after(0)) <= KEEP_BYTES
    assert numbers(outbox)[-1] == 699


def test_reconnection_backs_off_with_jitter_to_10_s():
    rng = random.Random(0)
    first, late = ([pause_seconds(failures, rng) for _ in range(50)] for failures in (0, 5000))

    assert max(first) < min(late) < max(late) <= 10


def test_usage_is_busy_time_over_all_time_by_cpu_number():
    before = parse_cpu_times("cpu 0 0 0 0\ncpu0 10 0 10 80 9 0 0 0 5 0\ncpu2 0 0 0 50 9\ncpu3 1 1 1 1\n")
    after = parse_cpu_times("cpu0 40 0 20 130 19 0 0 0 35 0\ncpu2 5 0 0 50 7\ncpu3 1 1 1 1\ncpu4 9 9 9 9\n")

    assert list(busy_percent(before, after)) == [40, 255, 100, 255, 255]


def test_counters_grow_from_the_previous_reading():
    sampler = CounterSampler()
    (first,) = sampler.sample({"a": CpuCounters(100, 5, None, 9)}, 1000)
    (second,) = sampler.sample({"a": CpuCounters(350, 6, None, 2)}, 3000)

    assert (first.recent, second.recent, second.interval_ms) == (None, CpuCounters(250, 1, None, None), 2000)


def test_a_new_containers_first_minute_counts_and_a_missed_reading_counts_once():
    sampler, job = CounterSampler(), CpuCounters(110, 9, 3, 7)
    sampler.sample({"old": job}, 0)

    assert [reading.recent for reading in sampler.sample({"job": job}, 60)] == [job]
    assert [(r.recent.usage_usec, r.interval_ms) for r in sampler.sample({"old": job}, 120)] == [(0, 120)]


def test_a_grant_keeps_its_name_after_its_logs_are_gone(host):
    scanner = Scanner(FolderRoot(str(host.root)))
    named = scanner.scan().report.pod_names
    host.remove("var/log")

    assert scanner.scan().report.pod_names == named != {}


@pytest.mark.parametrize(
    "change",
    [
        pytest.param(lambda host: host.write_checkpoint(), id="checkpoint-replaced"),
        pytest.param(lambda host: (host.root / host.pod_folder("a/b/c", "burstable")).mkdir(), id="new-cgroup"),
        pytest.param(
            lambda host: (host.root / host.cgroups["shop/web/app"] / "cpuset.cpus").write_text("1"), id="cpuset-written"
        ),
        pytest.param(lambda host: (host.root / "var/log").mkdir(), id="missing-folder-appears"),
    ],
)
def test_the_watcher_hints_at_a_change(host, change):
    pytest.importorskip("inotify_simple")
    host.remove("var/log")

    async def watch():
        root, hint = FolderRoot(str(host.root)), asyncio.Event()
        watcher, folders = Watcher(root, hint.set), Scanner(root).scan().folders
        assert (watcher.follow(folders), watcher.follow(folders)) == (True, False)
        await asyncio.sleep(0.01)
        assert not hint.is_set()
        change(host)
        await asyncio.wait_for(hint.wait(), 30)
        watcher.close()

    asyncio.run(watch())
