"""Adds to a report what can disturb a pinned container: limits, host tasks, interrupts and load."""

from collections.abc import Callable

from msgspec.structs import replace

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.facts.host import HostProcesses, Rates
from cpumodel.report import ContainerCgroup, CpuCounters, NodeReport, Source, short_id
from nodeagent.held import Held
from nodeagent.rates import InterruptRates, RunningTasks, Saturation, Throttling
from nodeagent.readers.context import ScanContext
from nodeagent.readers.cpu_times import CpuTimes
from nodeagent.readers.host_tasks import HostTaskReader
from nodeagent.readers.interrupts import read_interrupts
from nodeagent.readers.kernel_args import read_kernel_args
from nodeagent.readers.limits import LimitReader, Limits
from nodeagent.readers.source import OptionalSource, SourceReader
from nodeagent.roots.base import HostRoot

_FIRST_RATES_SECONDS = 5
_RATES_SECONDS = 55  # So that every sixth full scan takes the reading, even one that is a little early.


class Surroundings:
    def __init__(self, root: HostRoot, clock: Callable[[], float]) -> None:
        self._root = root
        self._clock = clock
        self._limits = LimitReader(root)
        self._tasks = HostTaskReader(root)
        self._interrupts = InterruptRates()
        self._throttling = Throttling()
        self._saturation = Saturation()
        self._running = RunningTasks(self._tasks)
        self._host: HostProcesses | None = None
        self._kernel_args: dict[str, str] | None = None
        self._interrupt_sources: list[Source] = []
        self._read_at = 0.0
        self._readings = 0

    def is_reading_due(self) -> bool:
        wait = _RATES_SECONDS if self._readings > 1 else _FIRST_RATES_SECONDS
        return not self._readings or self._clock() - self._read_at >= wait

    def with_limits(
        self, report: NodeReport, cgroups: SourceReader, context: ScanContext, held: Held, is_full: bool
    ) -> NodeReport:
        if is_full:
            self._limits.forget()
        if context.tree is None or report.pods is None:
            return report
        wanted = {
            c.id: context.readings[c.id] for pod in report.pods for c in pod.containers if c.running and not c.is_pause
        }
        limits, sources = self._limits.read(cgroups, context.tree, wanted, held.containers, context.written)
        pods = [
            replace(pod, containers=[_limited(c, limits[c.id]) if c.id in limits else c for c in pod.containers])
            for pod in report.pods
        ]
        return replace(report, pods=pods, sources=[*report.sources, *sources])

    def read_host(self, report: NodeReport, context: ScanContext, held: Held, is_reading: bool) -> None:
        topology = report.topology
        is_in_sight = topology is not None and report.pods is not None
        online = topology.online if topology else NO_CPUS
        self._host = self._tasks.read(context.readings, online, held.cpus, is_reading) if is_in_sight else None
        self._kernel_args = read_kernel_args(SourceReader(self._root, ""))

    def take_reading(self, report: NodeReport, counters: dict[str, CpuCounters], cpu_times: CpuTimes | None) -> None:
        now = self._clock()
        seconds, self._read_at = now - self._read_at, now
        self._readings += 1
        source = OptionalSource(self._root, "interrupts")
        counts = read_interrupts(source)
        self._interrupt_sources = source.listing(counts is not None)
        self._interrupts.update(counts, seconds)
        ids = (container.id for pod in report.pods or () for container in pod.containers)
        self._throttling.update({one: counters[short_id(one)] for one in ids if short_id(one) in counters})
        self._saturation.update(cpu_times, is_whole_minute=seconds >= _RATES_SECONDS)
        self._running.update(seconds)

    def with_host(self, report: NodeReport, held: Held, has_counters: bool) -> NodeReport:
        rates = None
        if self._readings > 1:
            rates = Rates(
                interrupts=self._interrupts.firing(held.cpus, report.topology.online) if report.topology else None,
                running_tasks=self._running.on(held.cpus) if self._host else None,
                throttled=self._throttling.of(held.containers) if has_counters else None,
                saturated=self._saturation.among(_shared_sets(report, held.cpus)) if report.pods is not None else None,
            )
        sources = [*report.sources, *self._interrupt_sources, *([Source("host-tasks", "ok")] if self._host else [])]
        return replace(report, kernel_args=self._kernel_args, host=self._host, rates=rates, sources=sources)


def _limited(container: ContainerCgroup, limits: Limits) -> ContainerCgroup:
    return replace(container, quota=limits.quota, memory_nodes=limits.memory_nodes, allowed_cpus=limits.allowed_cpus)


def _shared_sets(report: NodeReport, held: CpuSet) -> set[CpuSet]:
    """The sets that may be a shared pool."""
    sets = [c.enforced for pod in report.pods or () for c in pod.containers if c.running and not c.is_pause]
    sets += [report.checkpoint.default_cpus] if report.checkpoint else []
    pools = [process.own_affinity for process in report.cmk.processes] if report.cmk else []
    online = report.topology.online if report.topology else None
    return {cpus & online if online else cpus for cpus in (*(s for s in set(sets) if s and s - held), *pools) if cpus}
