"""The conditions that a rule can have, one module each."""

from collections.abc import Callable, Container, Iterator
from typing import NamedTuple

from cpumodel.alert_shapes import RuleSpec
from cpumodel.moments import HOUR, MINUTE, SECOND
from dashboard.alerts.conditions import exhaustion, findings, free_cpus, room
from dashboard.alerts.conditions.fleet import Fleet
from dashboard.alerts.conditions.reading import Reading


class Condition(NamedTuple):
    """`read` is given the keys of the rule's alerts. A subject for which it yields nothing is gone.

    `calm_ms` is how long an alert that might flap must stay clear. `mark` changes when the subjects do, and is much
    quicker to get than they are. So is `may_have_subjects`, which is false only if `read` would yield nothing.
    """

    read: Callable[[RuleSpec, Fleet, Container[str]], Iterator[Reading]]
    period_ms: int
    calm_ms: int
    needs_one_of: tuple[str, ...]
    also_takes: tuple[str, ...]
    mark: Callable[[RuleSpec], str] | None = None
    may_have_subjects: Callable[[RuleSpec], bool] = lambda spec: True

    @property
    def fields(self) -> tuple[str, ...]:
        return self.needs_one_of + self.also_takes


_OF_CAPACITY = ("per", "group_by", "severity")
CONDITIONS = {
    "finding": Condition(
        findings.read, 0, 5 * MINUTE, ("codes", "min_severity"), (), findings.mark, findings.is_any_open
    ),
    "free_cpus": Condition(free_cpus.read, 3 * SECOND, 5 * MINUTE, ("below", "below_percent"), _OF_CAPACITY),
    "room": Condition(room.read, 5 * SECOND, 5 * MINUTE, ("size",), ("pods", *_OF_CAPACITY)),
    "exhaustion": Condition(exhaustion.read, 5 * MINUTE, HOUR, ("within_seconds",), _OF_CAPACITY),
}
CAPACITY_CODES = (free_cpus.CODE, room.CODE, exhaustion.CODE)
