"""Findings grouped by their cause."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime

from django.db.models import Q
from msgspec.structs import replace

from cpumodel.answers import NodeFinding
from cpumodel.incidents import Incident, Workloads, group_incidents
from cpumodel.moments import MINUTE, to_datetime, to_moment
from cpumodel.rules import node_silent
from cpumodel.selector import Requirement
from cpumodel.subjects import pod_of
from cpumodel.tenants.tenant import Tenant
from dashboard.acceptances.ledger import in_force
from dashboard.history.at_once import at_once
from dashboard.history.models import Assignment, Event
from dashboard.queries.common import Period, TooLargeError, batches, with_node
from dashboard.queries.events import describe_event
from dashboard.queries.findings import describe_finding, find_findings
from dashboard.queries.labels import selected_nodes
from dashboard.queries.tenants import own_events

MAX_FINDINGS = 50_000
_JUST_BEFORE_MS = 10 * MINUTE
_MOST_CHANGES = 5


def find_incidents(
    now: int,
    at: int | None = None,
    period: Period | None = None,
    selector: Sequence[Requirement] | None = None,
    tenant: Tenant | None = None,
) -> list[Incident]:
    """Of the findings that are open now or at `at`, or that were open in a period."""
    rows = find_findings(at, period, state=["open", "resolved"] if period else ["open"], tenant=tenant)
    rows = rows.filter(node__in=selected_nodes(selector, at)) if selector else rows
    if rows[MAX_FINDINGS : MAX_FINDINGS + 1].exists():
        raise TooLargeError(f"That is over {MAX_FINDINGS} findings. Shorten the period, or give a selector.")
    rows = at_once(rows)
    moment = now if at is None else at
    accepted = in_force(moment)
    findings = [describe_finding(row, accepted, tenant) for row in rows]
    heard_at = {row.node.name: row.node.heard_at or 0 for row in rows}
    silent_since = {f.node: to_moment(f.since) for f in findings if f.code == node_silent.CODE and not f.resolved_at}

    def last_seen(finding: NodeFinding) -> datetime:
        if finding.code == node_silent.CODE:
            return to_datetime(moment)
        return to_datetime(min(heard_at[finding.node], silent_since.get(finding.node, moment)))

    return group_incidents(findings, _workloads(findings), last_seen)


def with_changes(incidents: Sequence[Incident], tenant: Tenant | None = None) -> list[Incident]:
    events: dict[str, dict[str, Event]] = defaultdict(dict)
    for some in batches(incidents):
        spans = (Q(node__name=incident.nodes[0], at__range=_just_before(incident)) for incident in some)
        # Only the events about findings have a code.
        for event in with_node(Event.objects.filter(Q(*spans, _connector=Q.OR), own_events(tenant), code=None)):
            events[event.node.name][event.id] = event

    def completed(incident: Incident) -> Incident:
        start, end = _just_before(incident)
        near = (event for event in events[incident.nodes[0]].values() if start <= event.at <= end)
        latest = sorted(near, key=lambda event: event.id, reverse=True)[:_MOST_CHANGES]
        return replace(incident, changes_before=[describe_event(event) for event in latest])

    return [completed(incident) for incident in incidents]


def _just_before(incident: Incident) -> tuple[int, int]:
    since = to_moment(incident.findings[0].since)
    return since - _JUST_BEFORE_MS, since


def _workloads(findings: Sequence[NodeFinding]) -> Workloads:
    """From history, since the pod of a resolved finding may be long gone."""
    pods = {pod for finding in findings for subject in finding.subjects if (pod := pod_of(subject))}
    found: dict[tuple[str, str], str] = {}
    for some in batches(sorted(pods)):
        rows = Assignment.objects.filter(namespace__in={n for n, _ in some}, pod__in={pod for _, pod in some})
        columns = rows.exclude(workload=None).values_list("node__name", "subject", "namespace", "workload").distinct()
        found |= {(node, subject): f"{namespace}/{name}" for node, subject, namespace, name in at_once(columns)}
    return found
