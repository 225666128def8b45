"""Turns cumulative container counters into the readings that a stream carries."""

from msgspec.structs import astuple

from cpumodel.report import ContainerCounters, CpuCounters


class CounterSampler:
    def __init__(self) -> None:
        self._previous: dict[str, CpuCounters] = {}
        self._previous_ms = 0

    def sample(self, totals: dict[str, CpuCounters], now_ms: int) -> list[ContainerCounters]:
        interval_ms = now_ms - self._previous_ms
        readings = [
            ContainerCounters(container, total, _growth(self._previous[container], total), interval_ms)
            if container in self._previous
            else ContainerCounters(container, total)
            for container, total in totals.items()
        ]
        self._previous, self._previous_ms = totals, now_ms
        return readings


def _growth(before: CpuCounters, after: CpuCounters) -> CpuCounters:
    pairs = zip(astuple(before), astuple(after), strict=True)
    return CpuCounters(*(None if then is None or now is None or now < then else now - then for then, now in pairs))
