from collections.abc import Sequence

from django.db.models import Q, QuerySet
from msgspec.structs import asdict

from cpumodel.acceptance import InForce
from cpumodel.answers import NodeFinding
from cpumodel.moments import to_datetime
from cpumodel.tenants.findings import finding_for
from cpumodel.tenants.tenant import Tenant
from dashboard.acceptances.ledger import in_force
from dashboard.history.documents import tracked_finding
from dashboard.history.entries import unresolved, versions_at
from dashboard.history.models import IS_UNRESOLVED, FindingVersion
from dashboard.queries.common import Period, matching, with_node
from dashboard.queries.served import served_finding
from dashboard.queries.tenants import own_findings


def find_findings(
    at: int | None = None,
    period: Period | None = None,
    node: str | None = None,
    code: Sequence[str] | None = None,
    severity: Sequence[str] | None = None,
    state: Sequence[str] | None = None,
    include_brief: bool = False,
    tenant: Tenant | None = None,
) -> QuerySet[FindingVersion]:
    """With `at`, those that were pending or open then, as they stood. Otherwise all, as they stand now."""
    wants_resolved = "resolved" in state if state else at is None
    rows = versions_at(at) if wants_resolved else unresolved(at)
    rows = rows.filter(own_findings(tenant))
    if period:
        rows = rows.filter(IS_UNRESOLVED | Q(start__gt=period.start), since__lt=period.end)
    if not include_brief:
        rows = rows.exclude(state="resolved", opened_at=None)
    return with_node(matching(rows, node__name=node, code__in=code, severity__in=severity, state__in=state))


def describe_finding(row: FindingVersion, accepted: InForce, tenant: Tenant | None = None) -> NodeFinding:
    finding = NodeFinding(
        **asdict(served_finding(row.node.name, tracked_finding(row), accepted)),
        node=row.node.name,
        simulated=row.node.simulated,
        opened_at=None if row.opened_at is None else to_datetime(row.opened_at),
        resolved_at=to_datetime(row.start) if row.state == "resolved" else None,
    )
    return finding if tenant is None else finding_for(tenant, finding)


def accepted_versions(at: int | None, now: int) -> list[int]:
    """The keys of the rows that an acceptance covers, now or at `at`."""
    accepted = in_force(now if at is None else at)
    if not accepted.nodes:
        return []
    rows = with_node(unresolved(at).filter(node__name__in=accepted.nodes))
    return [row.pk for row in rows if accepted.covering(row.node.name, tracked_finding(row))]
