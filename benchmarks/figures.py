"""What a part of the benchmark is asked for, and what it gives back."""

import math
import statistics
from collections.abc import Sequence
from typing import NamedTuple


class Size(NamedTuple):
    """A rate is measured in `windows` windows, each as long as `samples_per_window` samples, which gives its spread."""

    nodes: int
    sample_seconds: float
    samples_per_window: int
    windows: int
    viewers: int
    history_days: int

    @property
    def window_seconds(self) -> float:
        return self.sample_seconds * self.samples_per_window

    @property
    def is_tiny(self) -> bool:
        return self.nodes <= TINY.nodes


FULL = Size(nodes=5000, sample_seconds=10, samples_per_window=6, windows=3, viewers=20, history_days=30)
TINY = Size(nodes=10, sample_seconds=1, samples_per_window=1, windows=2, viewers=3, history_days=1)


class Row(NamedTuple):
    """A row without a target only informs."""

    measure: str
    figure: str
    target: str = ""
    is_met: bool | None = None

    def only_if(self, has_target: bool) -> "Row":
        return self if has_target else Row(self.measure, self.figure)


def spread(values: Sequence[float], unit: str = "", digits: int = 2) -> str:
    """The median, with the least and the most."""
    middle, least, most = (f"{value:,.{digits}f}" for value in (statistics.median(values), min(values), max(values)))
    return f"{middle}{unit}" if least == most else f"{middle}{unit} ({least} to {most})"


def percentile(values: Sequence[float], percent: float) -> float:
    """By nearest rank, so it is a value that was seen."""
    return sorted(values)[math.ceil(len(values) * percent / 100) - 1]
