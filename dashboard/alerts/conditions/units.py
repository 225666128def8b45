"""What a rule about capacity judges as one: a pool, a node, or a group of nodes."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from urllib.parse import urlencode

from cpumodel.alert_shapes import RuleSpec
from cpumodel.moments import HOUR, rfc3339
from cpumodel.text import counted
from dashboard.alerts.conditions.fleet import Fleet
from dashboard.alerts.conditions.reading import Reading, Verdict, key_of
from dashboard.alerts.conditions.stocks import Stock

# For this long the last known CPUs of a missing node keep a group from firing. After it nobody can count on them.
_STANDS_IN_MS = HOUR


@dataclass
class Unit:
    """`current` are the pools with present numbers; the others went missing lately, or long ago."""

    key: str
    node: int | None
    details: dict[str, str]
    simulated: bool
    current: list[Stock] = field(default_factory=list)
    lately_missing: list[Stock] = field(default_factory=list)
    long_missing: list[Stock] = field(default_factory=list)

    @property
    def all(self) -> list[Stock]:
        return [*self.current, *self.lately_missing, *self.long_missing]


def units_of(spec: RuleSpec, fleet: Fleet, active: Container[str]) -> Iterator[Unit]:
    scope, units, keys = fleet.in_scope(spec), {}, {}
    for stock in fleet.stocks:
        if spec.manager not in (None, stock.pool.manager) or spec.pool not in (None, stock.pool.name):
            continue
        node, details = fleet.nodes[stock.node], _details(spec, fleet, stock)
        if details is None:
            continue
        is_group = spec.per == "group"
        subject = node.simulated if is_group else node.name, *details.values()
        if subject not in keys:  # A group's thousands of pools have one.
            keys[subject] = key_of(spec.condition, subject[0], spec.group_by, details)
        key = keys[subject]
        is_in_scope = stock.node in scope and (
            not spec.namespace or fleet.runs(stock.node, spec.namespace, stock.known_until)
        )
        if not is_in_scope and (is_group or key not in active):
            continue
        if key not in units:
            units[key] = Unit(key, None if is_group else stock.node, details, node.simulated)
        if stock.known_until is None:
            units[key].current.append(stock)
        elif fleet.missing_ms(stock) < _STANDS_IN_MS:
            units[key].lately_missing.append(stock)
        else:
            units[key].long_missing.append(stock)
    yield from units.values()


def _details(spec: RuleSpec, fleet: Fleet, stock: Stock) -> dict[str, str] | None:
    """`None` for a node without the label that groups go by."""
    if spec.per == "pool":
        return {"manager": stock.pool.manager, "pool": stock.pool.name}
    if spec.group_by is None:
        return {}
    value = fleet.label(stock.node, spec.group_by)
    return None if value is None else {"group": f"{spec.group_by}={value}"}


def name_of(unit: Unit, spec: RuleSpec, fleet: Fleet) -> str:
    """To follow the word "on"."""
    if unit.node is not None:
        pool = f"the pool {unit.details['manager']}/{unit.details['pool']} of " if unit.details else ""
        return pool + fleet.nodes[unit.node].name
    nodes = counted(len({stock.node for stock in unit.current}), "node")
    selector = _selector(unit, spec)
    missing = len({stock.node for stock in (*unit.lately_missing, *unit.long_missing)})
    return f"the {nodes}{f' with {selector}' if selector else ''}{f' (and {missing} without data)' if missing else ''}"


def reading_of(
    unit: Unit, spec: RuleSpec, fleet: Fleet, verdict: Verdict, *, code: str, title: str, message: str, remedy: str
) -> Reading:
    wanted = {"at": rfc3339(fleet.now), "selector": _selector(unit, spec), "group_by": spec.group_by}
    query = urlencode({name: value for name, value in wanted.items() if value}, safe=":")
    return Reading(
        key=unit.key,
        verdict=verdict if unit.current else Verdict.UNKNOWN,
        code=code,
        severity=spec.severity or "warning",
        simulated=unit.simulated,
        node=None if unit.node is None else fleet.nodes[unit.node].name,
        nodes=list({stock.node for stock in unit.current or unit.all}),
        details=unit.details,
        title=title,
        message=message,
        remedy=remedy,
        path=f"/capacity?{query}" if unit.node is None else fleet.path_of(unit.node),
    )


def _selector(unit: Unit, spec: RuleSpec) -> str:
    return ",".join(filter(None, (spec.selector, unit.details.get("group"))))
