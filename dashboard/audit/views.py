from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema_view
from msgspec import Struct

from cpumodel.moments import to_datetime
from dashboard.accounts.authentication import CanAdminister
from dashboard.api import parameters
from dashboard.api.lists import ListView
from dashboard.api.schema import list_operation
from dashboard.audit.models import Entry, Outcome
from dashboard.queries.common import matching


class AuditEntry(Struct, kw_only=True):
    """`actor` is null for a failed sign-in, and `address` for a command. `details` are the fields that were given."""

    id: int
    at: datetime
    actor: str | None
    action: str
    target: str | None
    outcome: Literal["done", "refused", "failed"]
    address: str | None
    details: dict[str, Any]


_EXAMPLE = AuditEntry(
    id=41,
    at=to_datetime(1767582720000),
    actor="platform-admin",
    action="tokens.create",
    target="prometheus",
    outcome="done",
    address="10.0.4.17",
    details={"name": "prometheus", "role": "viewer", "expires_at": "90d"},
)


class AuditQuery(parameters.PeriodQuery, parameters.PageQuery):
    actor = parameters.text("A user's name, or `token NAME`.")
    action = parameters.text("Such as `tokens.create`, or `tokens` for all of that kind.")
    target = parameters.text("The name or id of what was changed.")
    outcome = parameters.AnyOf("How it ended.", Outcome.values)


@extend_schema_view(get=list_operation("listAudit", "Who changed what, newest first", AuditQuery, [_EXAMPLE]))
class AuditList(ListView):
    permission_classes = [CanAdminister]
    query = AuditQuery
    table_name = "audit"

    def find(self, filters: dict[str, Any], now: int) -> tuple[QuerySet[Any], str]:
        period, action = filters["period"], filters.get("action")
        rows = Entry.objects.filter(at__gte=period.start, at__lt=period.end) if period else Entry.objects.all()
        if action:
            rows = rows.filter(action=action) | rows.filter(action__startswith=f"{action}.")
        wanted = {"actor": filters.get("actor"), "target": filters.get("target"), "outcome__in": filters.get("outcome")}
        return matching(rows, **wanted), "-id"

    def describe(self, rows: list[Any], filters: dict[str, Any], now: int) -> Sequence[object]:
        return [_described(row) for row in rows]


def _described(row: Any) -> AuditEntry:
    return AuditEntry(
        id=row.pk,
        at=to_datetime(row.at),
        actor=row.actor,
        action=row.action,
        target=row.target,
        outcome=row.outcome,
        address=row.address,
        details=row.details,
    )
