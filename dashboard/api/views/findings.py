from collections.abc import Sequence
from typing import Any, get_args

from django.db.models import Q, QuerySet
from drf_spectacular.utils import extend_schema_view

from cpumodel.document import SEVERITIES, FindingState
from cpumodel.rules import CODES
from dashboard.acceptances.ledger import in_force
from dashboard.accounts.authentication import open_to_tenants
from dashboard.api import examples, parameters
from dashboard.api.lists import ListView
from dashboard.api.schema import list_operation
from dashboard.queries.findings import accepted_versions, describe_finding, find_findings


class FindingQuery(parameters.AtQuery, parameters.PeriodQuery, parameters.ListQuery):
    node = parameters.text("The node's name.")
    code = parameters.AnyOf("The kind of finding.", CODES)
    severity = parameters.AnyOf("Its severity.", SEVERITIES)
    state = parameters.AnyOf("Its state now, or at `at`.", get_args(FindingState))
    include_brief = parameters.switch("Also the episodes that ended while they were settling.")
    accepted = parameters.switch("Only those that an operator has accepted, or only the others.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "at" in attrs and attrs["at"] is None:  # At this very moment: those in force, as at any other.
            attrs.setdefault("state", ["pending", "open"])
        return super().validate(attrs)


_SUMMARY = "Open and past findings, newest first; with `at`, those in force then"


@extend_schema_view(get=list_operation("listFindings", _SUMMARY, FindingQuery, [examples.FINDING]))
@open_to_tenants
class FindingList(ListView):
    query = FindingQuery
    table_name = "findings"

    def find(self, filters: dict[str, Any], now: int) -> tuple[QuerySet[Any], str]:
        rows = find_findings(
            **{name: value for name, value in filters.items() if name != "accepted"}, tenant=self.tenant
        )
        if "accepted" in filters:
            is_accepted = Q(pk__in=accepted_versions(filters.get("at"), now))
            rows = rows.filter(is_accepted if filters["accepted"] else ~is_accepted)
        return rows, "-finding_id"

    def describe(self, rows: list[Any], filters: dict[str, Any], now: int) -> Sequence[object]:
        accepted = in_force(filters.get("at") or now)
        return [describe_finding(row, accepted, self.tenant) for row in rows]
