from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiResponse, extend_schema_field, extend_schema_view
from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from cpumodel.acceptance import Acceptance
from cpumodel.text import excerpt
from dashboard import clock
from dashboard.acceptances import ledger, models
from dashboard.accounts.authentication import CanOperate, name_of
from dashboard.api import examples, parameters
from dashboard.api.bodies import Body
from dashboard.api.errors import found
from dashboard.api.lists import ListView
from dashboard.api.schema import Problem, list_operation, operation
from dashboard.history.entries import unresolved
from dashboard.history.models import FindingVersion
from dashboard.queries.common import matching

_LONGEST_DAYS = 366
_MOST_FINDINGS = 10_000
_IDS_PER_QUERY = 500
_NOT_FOUND = {404: OpenApiResponse(Problem, "There is no such acceptance.")}


@extend_schema_field({"type": "array", "items": {"type": "string"}, "minItems": 1, "maxItems": _MOST_FINDINGS})
class FindingIds(serializers.Field[list[FindingVersion], list[str], str, Any]):
    def to_internal_value(self, data: object) -> list[FindingVersion]:
        if not (isinstance(data, list) and 0 < len(data) <= _MOST_FINDINGS and all(isinstance(i, str) for i in data)):
            raise ValidationError(f"Give a list of 1 to {_MOST_FINDINGS} ids of findings.")
        ids = [identity for identity in dict.fromkeys(data) if identity.isalnum()]
        batches = (ids[first : first + _IDS_PER_QUERY] for first in range(0, len(ids), _IDS_PER_QUERY))
        rows = {row.finding_id: row for some in batches for row in unresolved().filter(finding_id__in=some)}
        if missing := [identity for identity in data if identity not in rows]:
            raise ValidationError(f"No open or pending finding has the id {excerpt(missing[0])}. It may be resolved.")
        return [rows[identity] for identity in ids]


class Accept(Body):
    findings = FindingIds(help_text="The ids of open or pending findings.")
    reason = serializers.CharField(max_length=1000, help_text="Why they need no attention.")
    expires_at = parameters.Expiry(_LONGEST_DAYS)


class AcceptanceQuery(parameters.AtQuery, parameters.ListQuery):
    node = parameters.text("A node that it covers a finding on.")
    include_ended = parameters.switch("Also those that have expired or were withdrawn.")


_SUMMARY = "The acceptances in force, newest first"


@extend_schema_view(get=list_operation("listAcceptances", _SUMMARY, AcceptanceQuery, [examples.ACCEPTANCE]))
class AcceptanceList(ListView):
    permission_classes = [CanOperate]
    query = AcceptanceQuery
    table_name = "acceptances"
    node_field = "faults__node"

    def find(self, filters: dict[str, Any], now: int) -> tuple[QuerySet[Any], str]:
        at = now if filters.get("at") is None else filters["at"]
        rows = ledger.find_acceptances(at, filters.get("include_ended", False))
        return ledger.with_faults(matching(rows, faults__node__name=filters.get("node")).distinct()), "-id"

    def describe(self, rows: list[Any], filters: dict[str, Any], now: int) -> Sequence[object]:
        return [ledger.describe_acceptance(row) for row in rows]

    @operation("acceptFindings", "Accept findings for a while", None, {201: Acceptance, 415: Problem}, request=Accept)
    def post(self, request: Request) -> Response:
        """Needs the role operator. It also covers the same faults when they recur, unless they are more severe."""
        now = clock.now()
        fields = Accept.read(request, now)
        return Response(_described(ledger.accept(**fields, by=name_of(request), now=now).pk), status=201)


class AcceptanceDetail(APIView):
    permission_classes = [CanOperate]

    @operation("getAcceptance", "One acceptance", None, {200: Acceptance, **_NOT_FOUND}, examples.ACCEPTANCE)
    def get(self, request: Request, id: int) -> Response:
        parameters.Query.read(request, clock.now())
        return Response(_described(id))

    @operation("withdrawAcceptance", "Withdraw an acceptance", None, {204: None, **_NOT_FOUND})
    def delete(self, request: Request, id: int) -> Response:
        """Needs the role operator. Its findings draw attention again at once, and its record stays."""
        parameters.Query.read(request, clock.now())
        ledger.withdraw(_described(id).id, name_of(request), clock.now())
        return Response(status=204)


def _described(identity: int) -> Acceptance:
    row = found(ledger.with_faults(models.Acceptance.objects.all()), identity, "There is no such acceptance.")
    return ledger.describe_acceptance(row)
