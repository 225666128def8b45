"""Whether the dashboard keeps up, and keeps everything."""

import time
from collections import defaultdict

from benchmarks.running import PATIENCE_SECONDS, Run
from benchmarks.workload.load import SAMPLE_SECONDS, samples
from benchmarks.workload.node import node_name
from cpumodel.moments import SECOND, rfc3339
from dashboard import clock
from tests.support.servers import wait_for

_STEP_MS = SAMPLE_SECONDS * SECOND


def watcher_lag_seconds(run: Run) -> float:
    """From the start of the newest pod until its node shows what it asked for, which only the API tells."""
    earlier = run.generator.ask("last_start")
    wait_for(lambda: run.generator.ask("last_start") != earlier, "a pod to start", PATIENCE_SECONDS)
    node, pod, started_at = run.generator.ask("last_start")

    def is_joined() -> bool:
        return any(c["pod"] == pod and c["asked"] for c in run.stack.get(f"nodes/{node}/")["containers"])

    wait_for(is_joined, f"the watcher to tell of {pod}", PATIENCE_SECONDS, pause=0.2)
    return float(time.monotonic() - started_at)


def lost_samples(run: Run) -> tuple[int, int]:
    """Returns how many of the samples so far the API does not give back as they were sent, and how many there are."""
    run.generator.ask("end_changes")
    end = (clock.now() // _STEP_MS + 1) * _STEP_MS  # A step is read as a whole.

    def are_acknowledged() -> bool:
        return clock.now() - run.generator.tally().longest_wait_seconds * SECOND > end

    # It takes up to two minutes, after which all that the API gives is on the disk.
    wait_for(are_acknowledged, "acknowledgements", PATIENCE_SECONDS, pause=1)
    times_by_node = [[at for at in times if at < end] for times in run.generator.ask("sample_times")]
    lost = sum(_lost_of(run, number, times) for number, times in enumerate(times_by_node) if times)
    return lost, sum(map(len, times_by_node))


def _lost_of(run: Run, number: int, times: list[int]) -> int:
    by_step: dict[int, list[bytes]] = defaultdict(list)
    for at, percent in zip(times, samples(number), strict=False):
        by_step[at // _STEP_MS].append(percent)
    first, last = min(by_step), max(by_step)
    period = {"from": rfc3339(first * _STEP_MS), "to": rfc3339((last + 1) * _STEP_MS)}
    means = run.stack.get(f"nodes/{node_name(number)}/usage/", **period, step=SAMPLE_SECONDS)["mean"]
    return sum(len(sent) for step, sent in by_step.items() if not is_mean_of(means[step - first], sent))


def is_mean_of(mean: list[float] | None, sent: list[bytes]) -> bool:
    """The API rounds to a tenth."""
    expected = [sum(column) / len(sent) for column in zip(*sent, strict=True)]
    return mean is not None and all(abs(given - right) < 0.06 for given, right in zip(mean, expected, strict=True))
