"""Accepts findings, withdraws that, and says what is accepted. Nothing needs to run when an acceptance expires."""

from collections.abc import Sequence
from typing import Any, cast

from django.db.models import Prefetch, Q, QuerySet
from msgspec.structs import asdict

from cpumodel import acceptance as shapes
from cpumodel.document import Severity
from cpumodel.moments import to_datetime
from dashboard.acceptances.models import Acceptance, AcceptedFault
from dashboard.history.entries import episode_of
from dashboard.history.locks import short_transaction
from dashboard.history.models import FindingVersion


@short_transaction()
def accept(findings: Sequence[FindingVersion], reason: str, by: str, now: int, expires_at: int) -> Acceptance:
    row = Acceptance.objects.create(reason=reason, accepted_by=by, accepted_at=now, expires_at=expires_at)
    AcceptedFault.objects.bulk_create(
        AcceptedFault(
            acceptance=row, node_id=one.node_id, code=one.code, key=episode_of(one).finding.key, severity=one.severity
        )
        for one in findings
    )
    return row


@short_transaction()
def withdraw(identity: int, by: str, now: int) -> None:
    """The record stays, so that the past is shown as it was. One that is over already is left as it is."""
    Acceptance.objects.filter(pk=identity, withdrawn_at=None, expires_at__gt=now).update(
        withdrawn_by=by, withdrawn_at=now
    )


def in_force(at: int, node: str | None = None) -> shapes.InForce:
    """Ask its `covering(node, finding)` whether a finding is accepted at that moment."""
    if not find_acceptances(at).exists():  # As is usual, and a tenth of the work to find out.
        return shapes.InForce(())
    rows = AcceptedFault.objects.filter(acceptance__in=find_acceptances(at).values("pk"))
    rows = rows if node is None else rows.filter(node__name=node)
    rows = rows.select_related("acceptance", "node")
    return shapes.InForce((_fault(row), _accepted(row.acceptance)) for row in rows)


def find_acceptances(at: int, include_ended: bool = False) -> QuerySet[Any]:
    rows = Acceptance.objects.filter(accepted_at__lte=at)
    return rows if include_ended else rows.filter(Q(withdrawn_at=None) | Q(withdrawn_at__gt=at), expires_at__gt=at)


def with_faults(rows: QuerySet[Any]) -> QuerySet[Any]:
    faults = AcceptedFault.objects.select_related("node").order_by("pk")
    return rows.prefetch_related(Prefetch("faults", faults))


def describe_acceptance(row: Acceptance) -> shapes.Acceptance:
    return shapes.Acceptance(
        **asdict(_accepted(row)),
        withdrawn_by=row.withdrawn_by,
        withdrawn_at=None if row.withdrawn_at is None else to_datetime(row.withdrawn_at),
        faults=[_fault(fault) for fault in row.faults.all()],
    )


def _accepted(row: Acceptance) -> shapes.Accepted:
    return shapes.Accepted(
        id=row.pk,
        reason=row.reason,
        accepted_by=row.accepted_by,
        accepted_at=to_datetime(row.accepted_at),
        expires_at=to_datetime(row.expires_at),
    )


def _fault(row: AcceptedFault) -> shapes.Fault:
    return shapes.Fault(row.node.name, row.node.simulated, row.code, row.key, cast(Severity, row.severity))
