"""Questions that have an answer for every node."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from cpumodel.answers import UncheckedRules
from cpumodel.document import Unchecked
from cpumodel.moments import to_datetime
from cpumodel.outliers import Member, Outlier, find_outliers
from cpumodel.outline import Build, Checks
from cpumodel.preflight import Preflight, outdated
from cpumodel.rules import CODES, node_silent
from cpumodel.selector import Requirement
from dashboard.queries.outlines import outlines
from dashboard.queries.states import chosen_nodes


def preflights(
    now: int, at: int | None = None, selector: Sequence[Requirement] | None = None, node: str | None = None
) -> Iterator[Preflight]:
    for one in outlines(chosen_nodes(at, selector, node), at, now, Checks):
        last = replace(one.part.preflight, simulated=one.simulated, observed_at=to_datetime(one.heard_at))
        yield outdated(last) if one.is_silent else last


def outliers(
    now: int, at: int | None = None, selector: Sequence[Requirement] | None = None, group_by: str | None = None
) -> list[Outlier]:
    """A silent node takes part as it was last known."""
    builds = outlines(chosen_nodes(at, selector), at, now, Build)
    return find_outliers(
        (Member(one.name, one.simulated, one.part.labels, one.part.traits) for one in builds), group_by
    )


def unchecked_rules(
    now: int, at: int | None = None, selector: Sequence[Requirement] | None = None, node: str | None = None
) -> Iterator[UncheckedRules]:
    silent = [Unchecked(code, "the node is silent") for code in CODES if code != node_silent.CODE]
    for one in outlines(chosen_nodes(at, selector, node), at, now, Checks):
        by_reason: dict[str, list[Unchecked]] = {}
        for gap in silent if one.is_silent else one.part.unchecked:
            by_reason.setdefault(gap.reason, []).append(gap)
        for reason, gaps in by_reason.items():
            subjects = {subject for gap in gaps for subject in gap.subjects}
            yield UncheckedRules(
                node=one.name,
                simulated=one.simulated,
                reason=reason,
                codes=sorted({gap.code for gap in gaps}),
                subjects=sorted(subjects) if all(gap.subjects for gap in gaps) else [],
            )
