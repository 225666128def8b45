"""The condition `free_cpus`: fewer exclusive CPUs are free than a number, or than a share of all."""

from collections.abc import Container, Iterator, Sequence

from cpumodel.alert_shapes import RuleSpec
from cpumodel.text import counted
from dashboard.alerts.conditions.fleet import Fleet
from dashboard.alerts.conditions.reading import Reading, Verdict
from dashboard.alerts.conditions.stocks import Stock
from dashboard.alerts.conditions.units import Unit, name_of, reading_of, units_of

CODE = "free-cpus-low"
REMEDY = "Add nodes, or move or shrink pinned pods. The Waste page shows CPUs that are held but idle."


def read(spec: RuleSpec, fleet: Fleet, active: Container[str]) -> Iterator[Reading]:
    limit = f"{spec.below_percent:g}%" if spec.below is None else spec.below
    for unit in units_of(spec, fleet, active):
        free, total = _free(unit.current), counted(sum(stock.total for stock in unit.current), "exclusive CPU")
        message = (
            f"{free} of {total} {'is' if free == 1 else 'are'} free on {name_of(unit, spec, fleet)}; "
            f"the rule wants {limit} or more."
        )
        title = "Few exclusive CPUs are free"
        yield reading_of(
            unit, spec, fleet, _verdict(spec, unit), code=CODE, title=title, message=message, remedy=REMEDY
        )


def _verdict(spec: RuleSpec, unit: Unit) -> Verdict:
    """A missing pool counts as it last stood against firing, and as full against resolving."""
    hoped_for = [*unit.current, *unit.lately_missing]
    if _free(hoped_for) < _threshold(spec, hoped_for):
        return Verdict.BREACHED
    free, threshold = _free(unit.current), _threshold(spec, unit.all)
    if free < threshold:
        return Verdict.UNKNOWN
    comfortable = min(threshold + max(2, threshold / 10), sum(stock.total for stock in unit.current))
    return Verdict.CLEAR if free >= comfortable else Verdict.MARGINAL


def _threshold(spec: RuleSpec, stocks: Sequence[Stock]) -> float:
    if spec.below is not None:
        return spec.below
    return (spec.below_percent or 0) * sum(stock.total for stock in stocks) / 100


def _free(stocks: Sequence[Stock]) -> int:
    return sum(stock.free for stock in stocks)
