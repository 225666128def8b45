"""The condition `exhaustion`: free exclusive CPUs fall steadily, and would be gone within a time."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from itertools import islice

from cpumodel.alert_shapes import RuleSpec
from cpumodel.fit.trend import Series, Trend, summed, trend_of
from cpumodel.moments import DAY, HOUR, MINUTE, SECOND, rfc3339, to_moment
from cpumodel.text import counted
from dashboard.alerts.conditions.fleet import Fleet
from dashboard.alerts.conditions.free_cpus import REMEDY
from dashboard.alerts.conditions.reading import Reading, Verdict
from dashboard.alerts.conditions.stocks import Stock
from dashboard.alerts.conditions.units import Unit, name_of, reading_of, units_of
from dashboard.queries.free_history import FreeHistory, trend_times

CODE = "exhaustion-expected"
# A fall of hours is a mere step in a week's history, and a fall of a week hardly shows in hours.
_WINDOWS_MS = (4 * HOUR, DAY, 7 * DAY)
_LEAST_PRESENT = 0.9
_STEPS_APART = 4  # Each length of a series takes a statement of its own.


def read(spec: RuleSpec, fleet: Fleet, active: Container[str]) -> Iterator[Reading]:
    units, now = list(units_of(spec, fleet, active)), fleet.now
    trends: dict[str, list[Trend]] = {unit.key: [] for unit in units}
    for times in {trend_times(now - window, now) for window in _WINDOWS_MS}:
        each = iter(free_at(times, [stock for unit in units for stock in unit.current], fleet))
        for unit in units:
            series = list(islice(each, len(unit.current)))
            trends[unit.key].append(trend_of(times, summed(series, len(times))))
    for unit in units:
        ends = [(to_moment(t.runs_out_at), t.cpus_per_day or 0) for t in trends[unit.key] if t.runs_out_at]
        end, per_day = min(ends, default=(None, 0))
        free = counted(sum(stock.free for stock in unit.current), "exclusive CPU")
        outlook = (
            "and the number is not falling steadily."
            if end is None
            else f"and at {-per_day:.0f} fewer a day they run out around {rfc3339(end - end % (10 * MINUTE))}."
        )
        yield reading_of(
            unit,
            spec,
            fleet,
            _verdict(unit, trends[unit.key], end is not None and end <= now + (spec.within_seconds or 0) * SECOND),
            code=CODE,
            title="Exclusive CPUs are running out",
            message=f"On {name_of(unit, spec, fleet)} there are {free} free, {outlook}",
            remedy=REMEDY,
        )


def free_at(times: range, stocks: Sequence[Stock], fleet: Fleet) -> list[Series]:
    """Of each stock. History is asked only about the times before its pool last changed, for like ones together."""
    found: list[Series] = [[stock.free] * len(times) for stock in stocks]
    alike: dict[int, list[tuple[int, Stock]]] = defaultdict(list)
    for place, stock in enumerate(stocks):
        if earlier := len(times) if stock.since is None else bisect_left(times, stock.since):
            alike[min(earlier + -earlier % _STEPS_APART, len(times) - 1)].append((place, stock))
    for steps, some in alike.items():
        history = FreeHistory([(one.node, fleet.nodes[one.node].name, one.pool) for _, one in some], times[: steps + 1])
        for place, one in some:
            found[place] = [*history.of(fleet.nodes[one.node].name, one.pool), *found[place][steps:]]
    return found


def _verdict(unit: Unit, trends: list[Trend], is_due: bool) -> Verdict:
    free = sum(stock.free for stock in unit.current)
    if len(unit.current) < _LEAST_PRESENT * (len(unit.current) + len(unit.lately_missing)):
        return Verdict.UNKNOWN
    if is_due:
        return Verdict.BREACHED
    if not free:
        return Verdict.HOLDS  # The forecast has come true.
    if len(unit.current) < _LEAST_PRESENT * len(unit.all) or not all(trend.is_judged for trend in trends):
        return Verdict.UNKNOWN
    most = max(value or 0 for trend in trends for value in trend.free)
    return Verdict.CLEAR if 2 * free >= most else Verdict.MARGINAL
