"""Turns a reading a minute of interrupts, throttling, load and host threads into a report's rates."""

from collections import deque

from cpumodel.cpuset import CpuSet
from cpumodel.facts.host import (
    MAX_HOST_TASKS,
    MAX_INTERRUPTS,
    RELIEVED_PERCENT,
    SATURATED_MINUTES,
    SATURATED_PERCENT,
    HostTask,
    Interrupt,
)
from cpumodel.report import CpuCounters
from cpumodel.wire import UNKNOWN_PERCENT
from nodeagent.levels import HOLD_READINGS, Levels
from nodeagent.readers.cpu_times import CpuTimes, busy_percent
from nodeagent.readers.host_tasks import HostTaskReader
from nodeagent.readers.interrupts import InterruptCounts

_LEAST_INTERRUPTS_PER_SECOND = 10
_LEAST_THROTTLED_PERCENT = 1
_CALM_READINGS = 30
_RUNNING_READINGS = 3
_BASELINE_READINGS = 2  # One of each process, then one of a busy process's threads.


class InterruptRates:
    """Those on CPUs that nobody holds follow the traffic and harm no one, so they are renewed every half hour."""

    def __init__(self) -> None:
        self._counts: dict[int, InterruptCounts] | None = None
        self._levels = Levels[tuple[int, int, str]](_LEAST_INTERRUPTS_PER_SECOND)
        self._calm: dict[tuple[int, int, str], int] = {}
        self._readings = 0
        self._told: tuple[tuple[CpuSet, CpuSet], list[Interrupt]] | None = None

    def update(self, counts: dict[int, InterruptCounts] | None, seconds: float) -> None:
        self._told = None
        before, self._counts = self._counts, counts
        if counts is None or before is None:
            self._readings = 0
            return
        rates = {}
        for irq, row in counts.items():
            then = dict(zip(before[irq].cpus, before[irq].counts, strict=True)) if irq in before else {}
            for cpu, count in zip(row.cpus, row.counts, strict=True):
                # A count that is new may be that of a CPU which came back online, or of a renumbered interrupt.
                if (growth := count - then.get(cpu, count)) > 0:
                    rates[irq, cpu, row.name] = growth / seconds
        self._levels.update(rates)
        # The first reading is a short one.
        if self._readings == 0 or self._readings % _CALM_READINGS == 1:
            self._calm = self._levels.levels
        self._readings += 1

    def firing(self, held: CpuSet, online: CpuSet) -> list[Interrupt] | None:
        if not self._readings:
            return None
        if self._told is None or self._told[0] != (held, online):
            self._told = (held, online), self._firing(held, online)
        return self._told[1]

    def _firing(self, held: CpuSet, online: CpuSet) -> list[Interrupt]:
        urgent = sorted((key, level) for key, level in self._levels.levels.items() if key[1] in held)
        calm = sorted((key, level) for key, level in self._calm.items() if key[1] not in held)
        told = sorted([*urgent, *calm][:MAX_INTERRUPTS])
        return [Interrupt(irq, name, cpu, level) for (irq, cpu, name), level in told if cpu in online]


class Throttling:
    def __init__(self) -> None:
        self._counters: dict[str, CpuCounters] = {}
        self._levels = Levels[str](_LEAST_THROTTLED_PERCENT)

    def update(self, counters: dict[str, CpuCounters]) -> None:
        before, self._counters, percents = self._counters, counters, {}
        for container in counters.keys() & before.keys():
            now, then = counters[container], before[container]
            if (periods := (now.periods or 0) - (then.periods or 0)) > 0:
                throttled = (now.throttled_periods or 0) - (then.throttled_periods or 0)
                percents[container] = min(100, 100 * throttled / periods)
        self._levels.update(percents)

    def of(self, containers: set[str]) -> dict[str, int]:
        return {container: level for container, level in self._levels.levels.items() if container in containers}


class Saturation:
    def __init__(self) -> None:
        self._times: CpuTimes | None = None
        self._minutes: deque[bytes] = deque(maxlen=SATURATED_MINUTES)
        self._saturated: set[CpuSet] = set()

    def update(self, times: CpuTimes | None, is_whole_minute: bool) -> None:
        percents, self._times = busy_percent(self._times, times), times
        if is_whole_minute and percents.strip(bytes([UNKNOWN_PERCENT])):
            self._minutes.append(percents)
        else:
            self._minutes.clear()

    def among(self, cpusets: set[CpuSet]) -> list[CpuSet] | None:
        if len(self._minutes) < SATURATED_MINUTES:
            return None
        # A pool that gains or loses a few CPUs is still the same pool.
        was = CpuSet.union(self._saturated)
        self._saturated = {
            cpus
            for cpus in cpusets
            if all(_mean(minute, cpus) > SATURATED_PERCENT for minute in self._minutes)
            or (2 * len(cpus & was) > len(cpus) and _mean(self._minutes[-1], cpus) >= RELIEVED_PERCENT)
        }
        return sorted(self._saturated, key=lambda cpus: cpus.bits)


def _mean(percents: bytes, cpus: CpuSet) -> float:
    known = [percents[cpu] for cpu in cpus if cpu < len(percents) and percents[cpu] != UNKNOWN_PERCENT]
    return sum(known) / len(known) if known else 0


class RunningTasks:
    """A task keeps running on a CPU once it was busy there in three readings in a row, and until five without."""

    def __init__(self, reader: HostTaskReader) -> None:
        self._reader = reader
        self._streaks: dict[tuple[int, int], int] = {}
        self._running: dict[tuple[int, int], tuple[str, int]] = {}  # By PID and CPU: its command, and readings missed.
        self._readings = 0

    def update(self, seconds: float) -> None:
        self._readings += 1
        self._streaks = {key: self._streaks.get(key, 0) + 1 for key in self._reader.busy_threads(seconds)}
        self._running = {
            key: (command, 0 if key in self._streaks else missed + 1)
            for key, (command, missed) in self._running.items()
            if key in self._streaks or missed + 1 < HOLD_READINGS
        }
        for key, streak in self._streaks.items():
            if streak >= _RUNNING_READINGS and key not in self._running:
                self._running[key] = self._reader.command(key[0]), 0

    def on(self, held: CpuSet) -> list[HostTask] | None:
        """`None` while a task may have been running there since before the first reading."""
        if self._is_too_early(held):
            return None
        cpus: dict[tuple[int, str], list[int]] = {}
        for (pid, cpu), (command, _) in self._running.items():
            if cpu in held and self._reader.is_alive(pid):
                cpus.setdefault((pid, command), []).append(cpu)
        return [HostTask(*task, CpuSet.of(some), pinned=False) for task, some in sorted(cpus.items())[:MAX_HOST_TASKS]]

    def _is_too_early(self, held: CpuSet) -> bool:
        if self._readings <= _BASELINE_READINGS:
            return self._reader.has_busy_process
        return self._readings < _BASELINE_READINGS + _RUNNING_READINGS and any(cpu in held for _, cpu in self._streaks)
