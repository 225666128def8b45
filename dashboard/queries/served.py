"""Adds to recorded findings what history does not hold: their page in the manual, and whether they are accepted."""

import msgspec
from django.conf import settings
from msgspec.structs import asdict

from cpumodel.acceptance import InForce
from cpumodel.answers import ServedFinding, ServedNode, ServedSummary
from cpumodel.codec import from_json
from cpumodel.document import Severity, TrackedFinding, TrackedNode, severity_rank
from cpumodel.summary import NodeSummary
from cpumodel.tenants.nodes import summary_for
from cpumodel.tenants.tenant import Tenant
from dashboard.history.documents import summary_json
from dashboard.history.models import Node
from dashboard.queries.elsewhere import remedy_with_alternatives


class _Findings(msgspec.Struct):
    findings: list[msgspec.Raw]


def served_finding(node: str, finding: TrackedFinding, accepted: InForce) -> ServedFinding:
    return ServedFinding(
        **{**asdict(finding), "remedy": remedy_with_alternatives(node, finding)},
        docs_url=f"{settings.PUBLIC_URL or ''}/docs/findings/{finding.code}",
        acceptance=None if finding.state == "resolved" else accepted.covering(node, finding),
    )


def served_node(node: TrackedNode, accepted: InForce) -> ServedNode:
    return ServedNode(**{**asdict(node), "findings": [served_finding(node.name, f, accepted) for f in node.findings]})


def served_summary(summary: NodeSummary, accepted: InForce, tenant: Tenant | None = None) -> ServedSummary:
    findings = [served_finding(summary.name, finding, accepted) for finding in summary.findings]
    alarms: list[Severity] = [finding.severity for finding in findings if finding.acceptance is None]
    severity = max(alarms, key=severity_rank, default=None)
    served = ServedSummary(**{**asdict(summary), "findings": findings, "severity": severity})
    return served if tenant is None else summary_for(tenant, served)


def present_summary(node: Node, accepted: InForce, tenant: Tenant | None = None) -> ServedSummary | msgspec.Raw:
    """Most nodes have no finding, and their stored JSON is passed on as it is."""
    stored = summary_json(node)
    if tenant is None and not msgspec.json.decode(stored, type=_Findings).findings:
        return stored
    return served_summary(from_json(bytes(stored), NodeSummary), accepted, tenant)
