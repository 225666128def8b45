"""Turns cumulative container counters into the readings that a stream carries."""

from msgspec.structs import astuple

from cpumodel.moments import HOUR
from cpumodel.report import ContainerCounters, CpuCounters

_REMEMBER_MS = HOUR
_NOTHING_YET = CpuCounters(0, 0, 0, 0)


class CounterSampler:
    def __init__(self) -> None:
        self._known: dict[str, tuple[CpuCounters, int]] = {}  # Kept a while, as a reading may fail in between.
        self._previous_ms: int | None = None

    def sample(self, totals: dict[str, CpuCounters], now_ms: int) -> list[ContainerCounters]:
        """A container that is new since the previous reading has done all its work since then."""
        readings = []
        for container, total in totals.items():
            before, then = self._known.get(container, (_NOTHING_YET, self._previous_ms))
            growth = (None, 0) if then is None else (_growth(before, total), now_ms - then)
            readings.append(ContainerCounters(container, total, *growth))
        self._known = {container: known for container, known in self._known.items() if now_ms - known[1] < _REMEMBER_MS}
        self._known |= {container: (total, now_ms) for container, total in totals.items()}
        self._previous_ms = now_ms if totals else None
        return readings


def _growth(before: CpuCounters, after: CpuCounters) -> CpuCounters:
    pairs = zip(astuple(before), astuple(after), strict=True)
    return CpuCounters(*(None if then is None or now is None or now < then else now - then for then, now in pairs))
