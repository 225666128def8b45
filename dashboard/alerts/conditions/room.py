"""The condition `room`: fewer than a number of pods of a size would still be admitted."""

from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from cpumodel.alert_shapes import RuleSpec
from cpumodel.fit.capacity import part_of
from cpumodel.fit.demand import Demand
from cpumodel.moments import LAST_MOMENT
from cpumodel.outline import Room
from cpumodel.text import counted
from dashboard.alerts.conditions.fleet import Fleet
from dashboard.alerts.conditions.reading import Reading, Verdict
from dashboard.alerts.conditions.stocks import Stock
from dashboard.alerts.conditions.units import Unit, name_of, reading_of, units_of
from dashboard.queries.common import batches
from dashboard.queries.nodes import as_of
from dashboard.queries.outlines import outlines
from dashboard.queries.states import chosen_nodes

CODE = "no-room"
_REMEDY = "Add nodes, or move pinned pods. The Fit page says why each node would refuse, and what moves would help."
_REMEMBERED = 50_000


class _Question(NamedTuple):
    node: int
    pools: tuple[tuple[str, str], ...]
    size: int


# Asking the allocator is the costly part, so an answer is kept until the node's report or objects change.
_answers: dict[_Question, tuple[object, int | None]] = {}


def read(spec: RuleSpec, fleet: Fleet, active: Container[str]) -> Iterator[Reading]:
    pods, size = spec.pods or 1, spec.size or 1
    units = [(unit, list(_questions(unit, size))) for unit in units_of(spec, fleet, active)]
    rooms = _ask([question for _, questions in units for question in questions], fleet.now)
    for unit, questions in units:
        room = sum(rooms.get(question) or 0 for question in questions)
        unanswered = {question.node for question in questions if rooms.get(question) is None}
        doubtful = [*(stock for stock in unit.current if stock.node in unanswered), *unit.lately_missing]
        if room < pods:
            at_best = room + sum(stock.free // size for stock in doubtful)
            verdict = Verdict.BREACHED if at_best < pods else Verdict.UNKNOWN
        else:
            is_empty = all(stock.free == stock.total for stock in unit.current)
            verdict = Verdict.CLEAR if is_empty or room >= pods + max(1, pods / 10) else Verdict.MARGINAL
        message = (
            f"There is room for {counted(room, 'more pod')} of {counted(size, 'exclusive CPU')} on "
            f"{name_of(unit, spec, fleet)}, with {counted(sum(stock.free for stock in unit.current), 'CPU')} free; "
            f"the rule wants room for {pods}."
        )
        title = f"No room for {counted(pods, 'more pod')} of {counted(size, 'CPU')}"
        yield reading_of(unit, spec, fleet, verdict, code=CODE, title=title, message=message, remedy=_REMEDY)


def _questions(unit: Unit, size: int) -> Iterator[_Question]:
    by_node: dict[int, list[Stock]] = {}
    for stock in unit.current:
        by_node.setdefault(stock.node, []).append(stock)
    for node, stocks in by_node.items():
        yield _Question(node, tuple(sorted((stock.pool.manager, stock.pool.name) for stock in stocks)), size)


def _ask(questions: Iterable[_Question], now: int) -> dict[_Question, int | None]:
    if len(_answers) > _REMEMBERED:
        _answers.clear()
    # A node's outline is stored together with these, and is read after them.
    rows = as_of(chosen_nodes(), LAST_MOMENT).values_list("pk", "report_id", "joined_at")
    versions = {node: (report, joined_at) for node, report, joined_at in rows}
    rooms: dict[_Question, int | None] = {}
    outdated: dict[int, list[_Question]] = {}
    for question in questions:
        version, room = _answers.get(question, (None, None))
        if version and version == versions.get(question.node):
            rooms[question] = room
        elif question.node in versions:
            outdated.setdefault(question.node, []).append(question)
    for some in batches(list(outdated)):
        for one in outlines(chosen_nodes().filter(pk__in=some), None, now, Room):
            for question in outdated[one.pk]:
                pools = [pool for pool in one.part.pools if (pool.manager, pool.name) in question.pools]
                part = part_of(one.part.site, pools, Demand.of_count(question.size), is_silent=False)
                rooms[question] = part.room if part else None
                _answers[question] = (versions[one.pk], rooms[question])
    return rooms
