"""The condition `finding`: an open finding with one of the codes, and at least the severity."""

from collections.abc import Container, Iterator

from django.db.models import Count, QuerySet, Sum

from cpumodel.alert_shapes import RuleSpec
from cpumodel.document import SEVERITIES, TrackedFinding, severity_rank
from cpumodel.managers import MANAGER_NAMES
from cpumodel.moments import to_moment
from cpumodel.rules import node_silent
from cpumodel.subjects import namespace_of, pod_of
from dashboard.acceptances.ledger import in_force
from dashboard.alerts.conditions.fleet import Fleet
from dashboard.alerts.conditions.reading import Reading, Verdict, key_of
from dashboard.history import sql
from dashboard.history.documents import tracked_finding
from dashboard.history.entries import unresolved
from dashboard.history.models import IS_UNRESOLVED_SQL, Assignment, FindingVersion
from dashboard.queries.common import matching
from dashboard.queries.elsewhere import remedy_with_alternatives

# The first two conditions are those of the index that holds all that is asked.
_OPEN = f"""SELECT 1 FROM history_findingversion WHERE "end" IS NULL AND {IS_UNRESOLVED_SQL} AND state = 'open'"""


def read(spec: RuleSpec, fleet: Fleet, active: Container[str]) -> Iterator[Reading]:
    rows = list(_open_findings(spec))
    if not rows:
        return
    fleet = fleet.among({row.node_id for row in rows})
    accepted, scope = in_force(fleet.now), fleet.in_scope(spec)
    for row in rows:
        if (node := fleet.nodes.get(row.node_id)) is None:
            continue
        finding = tracked_finding(row)
        key = key_of("finding", node.name, finding.code, finding.key)
        # An alert does not leave its scope: what put it there may merely have become unknown.
        if key not in active and not (row.node_id in scope and _concerns(spec, fleet, row.node_id, finding)):
            continue
        acceptance = accepted.covering(node.name, finding)
        namespaces = _namespaces(finding)
        details = {"key": finding.key, "namespace": namespaces[0] if namespaces else ""}
        yield Reading(
            key=key,
            verdict=Verdict.EXCUSED if acceptance else Verdict.BREACHED,
            code=finding.code,
            severity=finding.severity,
            simulated=node.simulated,
            node=node.name,
            nodes=[row.node_id],
            details={name: value for name, value in details.items() if value},
            title=finding.title,
            message=f"The finding was accepted by {acceptance.accepted_by}: {acceptance.reason}"
            if acceptance
            else finding.message,
            remedy=finding.remedy if key in active else remedy_with_alternatives(node.name, finding),
            path=fleet.path_of(row.node_id),
            since=to_moment(finding.since),
            is_stale=finding.code != node_silent.CODE and fleet.is_silent(row.node_id),
            finding=finding.id,
            cpus=finding.cpus,
            subjects=finding.subjects,
        )


def mark(spec: RuleSpec) -> str:
    """A finding that changes gets a new row, with a higher key."""
    return "{number} {total}".format(**_open_findings(spec).aggregate(number=Count("pk"), total=Sum("pk")))


def is_any_open(spec: RuleSpec) -> bool:
    severities, codes = _severities(spec), spec.codes or ()
    of_codes = f" AND code IN {sql.marks(codes)}" if codes else ""
    return bool(sql.fetch_one(f"{_OPEN} AND severity IN {sql.marks(severities)}{of_codes}", [*severities, *codes]))


def _open_findings(spec: RuleSpec) -> QuerySet[FindingVersion]:
    return matching(unresolved().filter(state="open", severity__in=_severities(spec)), code__in=spec.codes or None)


def _severities(spec: RuleSpec) -> list[str]:
    return [one for one in SEVERITIES if severity_rank(one) >= severity_rank(spec.min_severity)]


def _concerns(spec: RuleSpec, fleet: Fleet, node: int, finding: TrackedFinding) -> bool:
    """A finding that names no pod concerns the namespaces and the pools of its whole node."""
    namespaces = _namespaces(finding)
    if spec.namespace and not (spec.namespace in namespaces if namespaces else fleet.runs(node, spec.namespace)):
        return False
    if not spec.pool:
        return True
    if pools := [subject.partition("/")[2] for subject in finding.subjects if _is_pool(subject)]:
        return spec.pool in pools
    if any(map(pod_of, finding.subjects)):
        return Assignment.objects.filter(node=node, subject__in=finding.subjects[:100], pool=spec.pool).exists()
    return fleet.has_pool(node, spec.pool)


def _namespaces(finding: TrackedFinding) -> list[str]:
    """In the subjects' order, which has a CPU's owner first."""
    return [namespace for namespace in map(namespace_of, finding.subjects) if namespace is not None]


def _is_pool(subject: str) -> bool:
    return subject.count("/") == 1 and subject.partition("/")[0] in MANAGER_NAMES
