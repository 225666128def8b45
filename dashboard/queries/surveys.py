"""Questions about every node's document at once. A node is judged again only once its report or objects change."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from cpumodel.answers import UncheckedRules
from cpumodel.assemble import build_document
from cpumodel.document import Unchecked
from cpumodel.moments import to_datetime
from cpumodel.objects import NO_OBJECTS, ClusterObjects
from cpumodel.outliers import Member, Outlier, find_outliers
from cpumodel.preflight import Preflight, outdated, preflight
from cpumodel.report import NodeReport
from cpumodel.rules import CODES, node_silent
from cpumodel.selector import Requirement
from cpumodel.timeline import GAP_MS
from cpumodel.traits import traits_of
from dashboard.history.models import ObjectsVersion, Report
from dashboard.history.packing import unpack
from dashboard.queries.states import chosen_nodes

_PER_QUERY = 200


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
    nodes = list(chosen_nodes(at, selector, name))
    moment = now if at is None else at
    for first in range(0, len(nodes), _PER_QUERY):
        some = nodes[first : first + _PER_QUERY]
        for node, survey in zip(some, _surveys(some, is_past=at is not None), strict=True):
            heard_at = node.heard_at if at is None else min(at, node.run_end)
            yield _Surveyed(survey, heard_at, moment >= heard_at + GAP_MS)


def _surveys(nodes: Sequence[Any], is_past: bool) -> Iterator[_Survey]:
    reports = Report.objects.in_bulk([node.report_id for node in nodes])
    versions = ObjectsVersion.objects.in_bulk([node.objects_id for node in nodes if node.objects_id])
    for node in nodes:
        report, version = reports[node.report_id], versions.get(node.objects_id)
        source = (bytes(report.digest), bytes(version.digest) if version else b"", node.simulated)
        known = _known.get((node.name, is_past))
        if known is None or known[0] != source:
            objects = unpack(version.body, ClusterObjects) if version else NO_OBJECTS
            known = _known[node.name, is_past] = source, _made(node, report, objects)
        yield known[1]


def _made(node: Any, report: Report, objects: ClusterObjects) -> _Survey:
    document = build_document(
        node.name, to_datetime(report.at), unpack(report.body, NodeReport), (), node.simulated, objects
    )
    member = Member(node.name, node.simulated, document.labels, traits_of(document))
    return _Survey(member, preflight(document), document.unchecked)
