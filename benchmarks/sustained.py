"""A dashboard with everything on: pods changing, the watcher, rules, alerts, history and viewers."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from benchmarks.figures import Row, Size, percentile, spread
from benchmarks.past import Past, store_past
from benchmarks.probes.backlog import lost_samples, watcher_lag_seconds
from benchmarks.probes.change_delay import Delay, start_probes
from benchmarks.probes.reconnect import seconds_after_crash, seconds_after_cut
from benchmarks.probes.viewers import in_background, viewers
from benchmarks.queries import measure_fleet_lists, measure_queries
from benchmarks.running import Run, Window, has_kept_up, say, under_load
from benchmarks.stack import EMBEDDED, Stack
from benchmarks.workload.load import SAMPLE_SECONDS
from benchmarks.workload.node import SECONDS_BETWEEN_CHANGES
from tests.support.receivers import Webhook

_MOST_BYTES = 1.5e9
_LONGEST_WATCHER_LAG_SECONDS = 10


class Sustained(NamedTuple):
    windows: list[Window]
    rows: list[Row]

    @property
    def cores(self) -> list[float]:
        return [window.cpu_seconds() / window.seconds for window in self.windows]

    @property
    def memory_bytes(self) -> int:
        return max(window.last.memory_bytes for window in self.windows)


@contextmanager
def everything_on(run: Run) -> Iterator[Webhook]:
    with Webhook() as webhook, in_background(viewers(run.stack, run.size.viewers)):
        run.stack.webs[0].create("receivers/", name="bench", kind="webhook", url=webhook.url, default=True)
        yield webhook


def measure_cost(size: Size) -> Sustained:
    """CPU time and memory only."""
    with under_load(size) as run, everything_on(run):
        run.window()  # The first minute has no chunks to write yet.
        return Sustained([run.window() for _ in range(size.windows)], [])


def measure(size: Size, replicas: int = EMBEDDED) -> Sustained:
    pasts: list[Past] = []

    def prepare(stack: Stack) -> None:
        pasts.append(store_past(stack.webs[0].variables, size))

    with under_load(size, replicas, prepare=prepare) as run:
        with everything_on(run) as webhook:
            probes = start_probes(run.stack)
            run.window()
            with in_background(probes) as delays:
                windows = [run.window() for _ in range(size.windows)]
                lag_seconds = watcher_lag_seconds(run)
                say("timing queries")
                asked_at, before_queries = time.monotonic(), run.read()
                queries = measure_queries(run.stack.urls[0], run.stack.token("viewer"), pasts[0], size)
                asking = Window(before_queries, run.read())
            delay_rows = _delay_rows([delay for of_probe in delays for delay in of_probe], asked_at)
            for row in (*delay_rows, *queries):  # They would be lost with a run that ends in one of the next steps.
                say(f"{row.measure}: {row.figure}")
            recovery = run.window()  # The fits leave the writer behind.
            lag_seconds = max(lag_seconds, watcher_lag_seconds(run))
            say("cutting every connection")
            after_cut = seconds_after_cut(run)
            peak_bytes = run.stack.peak_bytes()
        say(f"all were current after {after_cut:.0f} s; killing the dashboard")
        time.sleep(size.sample_seconds)
        after_crash = seconds_after_crash(run)
        peak_bytes = max(peak_bytes, run.stack.peak_bytes())
        say(f"all were current after {after_crash:.0f} s; timing the fleet's lists, and reading every sample back")
        lists = measure_fleet_lists(run.stack.urls[0], run.stack.token("viewer"), size)
        lost, sent = lost_samples(run)
    result = Sustained(windows, [])
    is_limited = replicas == EMBEDDED
    result.rows.extend(
        [
            load_row(size, windows, len(webhook.requests)),
            Row("CPU, sustained", spread(result.cores, " cores"), "at most 1", max(result.cores) <= 1).only_if(
                is_limited
            ),
            Row(
                "Memory, sustained; the peak of a web process",
                f"{result.memory_bytes / 1e6:,.0f} MB; {peak_bytes / 1e6:,.0f} MB",
                "at most 1,500 MB",
                peak_bytes <= _MOST_BYTES,
            ).only_if(is_limited),
            _backlog_row([*windows, recovery], lag_seconds),
            Row("Samples lost, through a cut and a crash", f"{lost:,} of {sent:,}", "none", sent > 0 and not lost),
            *delay_rows,
            *queries,
            _stolen_row(windows, asking),
            Row("All current after every connection is cut", f"{after_cut:.0f} s", "60 s", after_cut <= 60),
            Row("All current after the dashboard is killed", f"{after_crash:.0f} s", "60 s", after_crash <= 60),
            *lists,
        ]
    )
    return result


def _delay_rows(delays: list[Delay], asked_at: float) -> list[Row]:
    """The writer waits for requests, so the second row shows what a stream of them costs."""
    usual = [one.seconds for one in delays if one.changed_at <= asked_at]
    beside_queries = [one.seconds for one in delays if one.changed_at > asked_at]

    def figure(seconds: list[float]) -> str:
        return f"p99 {percentile(seconds, 99):.2f} s, median {percentile(seconds, 50):.2f} s, of {len(seconds)}"

    rows = [Row("From a cpuset change to the frame", figure(usual), "p99 1.5 s", percentile(usual, 99) <= 1.5)]
    if beside_queries:
        rows.append(Row("The same, beside the queries below", figure(beside_queries)))
    return rows


def _stolen_row(windows: list[Window], asking: Window) -> Row:
    """On a busy host every delay is longer, through no fault of the dashboard."""
    usual = spread([window.stolen_cores for window in windows], " cores")
    return Row("Taken by the machine's host; during the queries", f"{usual}; {asking.stolen_cores:.2f}")


def load_row(size: Size, windows: list[Window], notifications: int) -> Row:
    """A generator that fell behind would make the other rows look better than they are."""
    whole = Window(windows[0].first, windows[-1].last)
    samples, changes = (whole.grown(count) / whole.seconds for count in ("samples", "changes"))
    wanted_samples = size.nodes / size.sample_seconds
    wanted_changes = wanted_samples * SAMPLE_SECONDS / SECONDS_BETWEEN_CHANGES
    return Row(
        "Load given, each second",
        f"{samples:,.0f} samples, {changes:.1f} pod changes; {notifications} notifications in all",
        f"{wanted_samples:,.0f} and {wanted_changes:.1f}",
        samples >= 0.98 * wanted_samples and changes >= 0.98 * wanted_changes and notifications > 0,
    )


def _backlog_row(windows: list[Window], lag_seconds: float) -> Row:
    waits = [window.last.tally.longest_wait_seconds for window in windows]
    dropped = Window(windows[0].first, windows[-1].last).grown("connections")
    return Row(
        "Oldest unacknowledged message, by window and after the queries; the watcher's lag",
        f"{', '.join(f'{wait:.0f}' for wait in waits)} s; {lag_seconds:.1f} s; {dropped} connections dropped",
        "no growing backlog",
        has_kept_up(windows) and lag_seconds <= _LONGEST_WATCHER_LAG_SECONDS,
    )
