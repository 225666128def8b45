"""A node's CPU counters under the workload's load, as the kernel and as node_exporter print them."""

import random
from enum import Enum
from functools import cache

from benchmarks.workload.load import SAMPLE_SECONDS, samples
from benchmarks.workload.node import node_name

METRIC = "node_cpu_seconds_total"

_MODES = ("user", "nice", "system", "idle", "iowait", "irq", "softirq", "steal")  # In the order of /proc/stat.
_USER, _NICE, _SYSTEM, _IDLE, _IOWAIT, _IRQ, _SOFTIRQ, _STEAL = range(len(_MODES))
_TICKS_PER_SECOND = 100
_AGE_DAYS = (20, 40)
_HEADER = f"# HELP {METRIC} Seconds the CPUs spent in each mode.\n# TYPE {METRIC} counter\n"


class Modes(Enum):
    ALL = "all modes"
    IDLE = "idle only"


class CountingNode:
    """Bare metal that has been up for about a month: `irq` and `steal` stay at zero, and `nice` stands still."""

    def __init__(self, number: int) -> None:
        self.number = number
        self.name = node_name(number)
        self._load = samples(number)
        self._random = random.Random(number)
        age = self._random.uniform(*_AGE_DAYS) * 86_400 * _TICKS_PER_SECOND
        self._ticks = [self._aged(age, percent) for percent in next(self._load)]

    def advance(self) -> None:
        """By one sample of the load."""
        for ticks, percent in zip(self._ticks, next(self._load), strict=True):
            self._spend(ticks, SAMPLE_SECONDS * _TICKS_PER_SECOND, percent)

    def proc_stat(self) -> str:
        rows = [
            ("cpu ", map(sum, zip(*self._ticks, strict=True))),
            *((f"cpu{n}", t) for n, t in enumerate(self._ticks)),
        ]
        return "".join(f"{name} {' '.join(map(str, ticks))} 0 0\n" for name, ticks in rows)

    def series(self, modes: Modes = Modes.ALL) -> list[tuple[str, str]]:
        """The labels and the value of each."""
        return [(labels, _seconds(self._ticks[cpu][mode])) for labels, cpu, mode in _order(len(self._ticks), modes)]

    def exposition(self) -> str:
        """node_exporter's text, less its five lines about itself."""
        return _HEADER + "".join([f"{METRIC}{{{labels}}} {value}\n" for labels, value in self.series()])

    def _aged(self, age: float, percent: int) -> list[int]:
        ticks = [0] * len(_MODES)
        self._spend(ticks, round(age), min(percent, 99) + self._random.random())
        ticks[_NICE] = self._random.randrange(10_000)
        return ticks

    def _spend(self, ticks: list[int], elapsed: int, percent: float) -> None:
        busy, chance = round(elapsed * percent / 100), self._random.random()
        system, softirq, iowait = (
            int(busy * chance * 0.2),
            int(busy * chance * 0.01),
            int((elapsed - busy) * chance * 0.002),
        )
        ticks[_USER] += busy - system - softirq
        ticks[_SYSTEM] += system
        ticks[_SOFTIRQ] += softirq
        ticks[_IDLE] += elapsed - busy - iowait
        ticks[_IOWAIT] += iowait


@cache
def _order(cpus: int, modes: Modes) -> list[tuple[str, int, int]]:
    """Sorted by the text of their labels."""
    return sorted(
        (f'cpu="{cpu}",mode="{name}"', cpu, mode)
        for cpu in range(cpus)
        for mode, name in enumerate(_MODES)
        if modes is Modes.ALL or mode == _IDLE
    )


def _seconds(ticks: int) -> str:
    """As Go prints a float: the fewest digits, with an exponent from a million on."""
    seconds = ticks / _TICKS_PER_SECOND
    if seconds < 1e6:
        return repr(seconds).removesuffix(".0")
    digits, exponent = f"{seconds:.12e}".split("e")
    return f"{digits.rstrip('0').removesuffix('.')}e{exponent}"
