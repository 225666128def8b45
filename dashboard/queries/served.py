"""Adds to recorded findings what history does not hold: their page in the manual, and whether they are accepted."""

from typing import Any

import msgspec
from django.conf import settings
from msgspec.structs import asdict

from cpumodel.acceptance import InForce
from cpumodel.answers import FindingDetail, NodeDetail, NodeSummary
from cpumodel.codec import from_json, to_json
from cpumodel.document import Severity, TrackedFinding, TrackedNode, severity_rank
from cpumodel.summary import Summary
from cpumodel.tenants.nodes import summary_for
from cpumodel.tenants.tenant import Tenant
from dashboard.history.documents import summary_json
from dashboard.history.models import Node
from dashboard.queries.elsewhere import remedy_with_alternatives

_FIELDS = msgspec.json.Decoder(dict[str, msgspec.Raw])


def served_finding(node: str, finding: TrackedFinding, accepted: InForce) -> FindingDetail:
    return FindingDetail(
        **{**asdict(finding), "remedy": remedy_with_alternatives(node, finding)},
        docs_url=f"{settings.PUBLIC_URL or ''}/docs/findings/{finding.code}",
        acceptance=None if finding.state == "resolved" else accepted.covering(node, finding),
    )


def served_node(node: TrackedNode, accepted: InForce) -> NodeDetail:
    return NodeDetail(**{**asdict(node), "findings": [served_finding(node.name, f, accepted) for f in node.findings]})


def served_summary(summary: Summary, accepted: InForce, tenant: Tenant | None = None) -> NodeSummary:
    served = NodeSummary(**{**asdict(summary), **_served_fields(summary.name, summary.findings, accepted)})
    return served if tenant is None else summary_for(tenant, served)


def present_summary(node: Node, accepted: InForce, tenant: Tenant | None = None) -> NodeSummary | msgspec.Raw:
    """Only the findings of the stored JSON are read, and the rest is passed on as it is."""
    stored = summary_json(node)
    if tenant is not None:
        return served_summary(from_json(bytes(stored), Summary), accepted, tenant)
    fields = _FIELDS.decode(stored)
    findings = from_json(bytes(fields["findings"]), list[TrackedFinding])
    return msgspec.Raw(to_json(fields | _served_fields(node.name, findings, accepted))) if findings else stored


def _served_fields(node: str, findings: list[TrackedFinding], accepted: InForce) -> dict[str, Any]:
    served = [served_finding(node, finding, accepted) for finding in findings]
    alarms: list[Severity] = [finding.severity for finding in served if finding.acceptance is None]
    return {"findings": served, "severity": max(alarms, key=severity_rank, default=None)}
