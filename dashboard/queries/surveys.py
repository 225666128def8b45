"""Questions about every node's document at once. A node is judged again only once its report or objects change."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from cpumodel.answers import UncheckedRules
from cpumodel.assemble import build_document
from cpumodel.document import Unchecked
from cpumodel.moments import to_datetime
from cpumodel.outliers import Member, Outlier, find_outliers
from cpumodel.preflight import Preflight, outdated, preflight
from cpumodel.rules import CODES, node_silent
from cpumodel.selector import Requirement
from cpumodel.traits import traits_of
from dashboard.queries.states import Stored, chosen_nodes, stored


class _Survey(NamedTuple):
    """The little of a document that these questions need."""

    member: Member
    preflight: Preflight
    unchecked: list[Unchecked]


class _Surveyed(NamedTuple):
    survey: _Survey
    observed_at: int
    in_gap: bool


# By node, for the present and for the past moment last asked about, with the digests of what it was made from.
_known: dict[tuple[str, bool], tuple[tuple[bytes, bytes, bool], _Survey]] = {}


def preflights(
    now: int, at: int | None = None, selector: Sequence[Requirement] | None = None, node: str | None = None
) -> Iterator[Preflight]:
    for survey, observed_at, in_gap in _survey(now, at, selector, node):
        last = replace(survey.preflight, observed_at=to_datetime(observed_at))
        yield outdated(last) if in_gap else last


def outliers(
    now: int, at: int | None = None, selector: Sequence[Requirement] | None = None, group_by: str | None = None
) -> list[Outlier]:
    """A silent node takes part as it was last known."""
    return find_outliers((one.survey.member for one in _survey(now, at, selector)), group_by)


def unchecked_rules(
    now: int, at: int | None = None, selector: Sequence[Requirement] | None = None, node: str | None = None
) -> Iterator[UncheckedRules]:
    silent = [Unchecked(code, "the node is silent") for code in CODES if code != node_silent.CODE]
    for survey, _, in_gap in _survey(now, at, selector, node):
        by_reason: dict[str, list[Unchecked]] = {}
        for gap in silent if in_gap else survey.unchecked:
            by_reason.setdefault(gap.reason, []).append(gap)
        for reason, gaps in by_reason.items():
            subjects = {subject for gap in gaps for subject in gap.subjects}
            yield UncheckedRules(
                node=survey.member.name,
                simulated=survey.member.simulated,
                reason=reason,
                codes=sorted({gap.code for gap in gaps}),
                subjects=sorted(subjects) if all(gap.subjects for gap in gaps) else [],
            )


def _survey(
    now: int, at: int | None, selector: Sequence[Requirement] | None, name: str | None = None
) -> Iterator[_Surveyed]:
    for one in stored(list(chosen_nodes(at, selector, name)), at, now):
        key = (one.node.name, at is not None)
        source = (bytes(one.report.digest), bytes(one.version.digest) if one.version else b"", one.node.simulated)
        known = _known.get(key)
        if known is None or known[0] != source:
            known = _known[key] = source, _made(one)
        yield _Surveyed(known[1], one.heard_at, one.is_silent)


def _made(one: Stored) -> _Survey:
    node, (report, objects) = one.node, one.unpacked()
    document = build_document(node.name, to_datetime(one.report.at), report, (), node.simulated, objects)
    member = Member(node.name, node.simulated, document.labels, traits_of(document))
    return _Survey(member, preflight(document), document.unchecked)
