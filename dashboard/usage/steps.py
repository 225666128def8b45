"""Chooses the step of a series, and refuses one that cannot be answered."""

from typing import NamedTuple

from cpumodel.moments import DAY, SECOND, rfc3339
from dashboard.history import sql
from dashboard.history.models import Node
from dashboard.usage.tiers import RAW, ROLL_UPS, Tier

MAX_TIMES = 10_000
MAX_VALUES = 1_000_000
_USUAL_TIMES = 720
_ROUND_STEPS = (10, 20, 30, 60, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200, 86400)
_NEWEST_ONLY_COARSE = """SELECT MAX(start) FROM history_chunk
    WHERE node_id = %s AND step_seconds = %s AND start > %s AND start < %s AND start <= COALESCE(
        (SELECT MIN(start) - %s FROM history_chunk WHERE node_id = %s AND step_seconds = %s), %s
    )"""


class StepError(ValueError):
    """The query cannot be answered at its step; `step_seconds` would do."""

    def __init__(self, reason: str, step_seconds: int) -> None:
        super().__init__(f"{reason} Use step={step_seconds}, or a shorter period.")
        self.step_seconds = step_seconds


class Grid(NamedTuple):
    """Whole steps, counted from 1970 so that two queries agree on them, that cover a period."""

    start: int
    end: int
    step_seconds: int

    @staticmethod
    def covering(start: int, end: int, step_seconds: int) -> "Grid":
        step_ms = step_seconds * SECOND
        return Grid(start - start % step_ms, max(end, start + 1) + -max(end, start + 1) % step_ms, step_seconds)

    @property
    def step_ms(self) -> int:
        return self.step_seconds * SECOND

    @property
    def times(self) -> range:
        return range(self.start, self.end, self.step_ms)


def choose_grid(node: Node, start: int, end: int, step_seconds: int | None, columns: int, least_seconds: int) -> Grid:
    """`columns` is the number of values for each time."""
    kept, kept_until = _finest_kept(node, start, end)
    most_times = max(2, min(MAX_TIMES, MAX_VALUES // max(1, columns)))

    def smallest_step(times: int) -> int:
        whole_days = -(-(end - start) // ((times - 1) * DAY)) * 86400
        steps = (step for step in _ROUND_STEPS if step >= least_seconds and step % kept.step_seconds == 0)
        return next((step for step in steps if len(Grid.covering(start, end, step).times) <= times), whole_days)

    grid = Grid.covering(start, end, step_seconds or smallest_step(min(_USUAL_TIMES, most_times)))
    if grid.step_seconds < least_seconds:
        reason = f"These samples are {least_seconds} s apart."
    elif kept != RAW and grid.step_seconds % kept.step_seconds:
        reason = f"Usage before {rfc3339(kept_until)} is kept in steps of {kept.step_seconds} s."
    elif len(grid.times) > most_times:
        reason = f"That is {len(grid.times)} times; the limit here is {most_times}."
    else:
        return grid
    raise StepError(reason, smallest_step(most_times))


def _finest_kept(node: Node, start: int, end: int) -> tuple[Tier, int]:
    """The finest tier that still has all of the period's data, and the time from which a finer one has it."""
    for fine, coarse in reversed(ROLL_UPS):
        # Retention removes all the fine chunks of a coarse one together, oldest first.
        within = [node.pk, coarse.step_seconds, start - coarse.span_ms, end]
        ((newest,),) = sql.fetch(_NEWEST_ONLY_COARSE, [*within, coarse.span_ms, node.pk, fine.step_seconds, end])
        if newest is not None:
            return coarse, newest + coarse.span_ms
    return RAW, start
