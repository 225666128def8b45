from collections.abc import Sequence
from typing import Any

from django.db.models import Q, QuerySet
from drf_spectacular.utils import OpenApiResponse, extend_schema_view
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from cpumodel import alert_shapes as shapes
from cpumodel.document import SEVERITIES
from cpumodel.rules import CODES
from dashboard import clock
from dashboard.accounts.authentication import CanOperate, name_of
from dashboard.alerts.api import examples
from dashboard.alerts.api.common import NOT_FOUND, NOT_JSON, PlainView
from dashboard.alerts.conditions import CAPACITY_CODES
from dashboard.alerts.defaults import last_evaluation
from dashboard.alerts.describing import dashboard_url, describe_alert
from dashboard.alerts.forms import Form
from dashboard.alerts.models import Alert, Rule
from dashboard.alerts.silences import Silencer
from dashboard.alerts.status import current_status
from dashboard.api import parameters
from dashboard.api.errors import ConflictError, found
from dashboard.api.lists import ListView
from dashboard.api.schema import Problem, list_operation, operation
from dashboard.history.locks import short_update
from dashboard.queries.common import matching

_NOT_FIRING = {409: OpenApiResponse(Problem, "The alert is not firing.")}


class AlertQuery(parameters.PeriodQuery, parameters.ListQuery):
    state = parameters.AnyOf(
        "Pending and firing by default, and all with a period.", ["pending", "firing", "resolved", "all"]
    )
    rule = parameters.text("The rule's name.")
    node = parameters.text("The node's name.")
    code = parameters.AnyOf("The finding's code, or the condition's.", sorted((*CODES, *CAPACITY_CODES)))
    severity = parameters.AnyOf("The alert's severity.", SEVERITIES)


class Acknowledge(Form):
    comment = serializers.CharField(max_length=1000, default="", allow_blank=True)


@extend_schema_view(get=list_operation("listAlerts", "Alerts, newest first", AlertQuery, [examples.ALERT]))
class AlertList(ListView):
    query = AlertQuery
    table_name = "alerts"
    node_field = "node_id"

    def find(self, filters: dict[str, Any], now: int) -> tuple[QuerySet[Any], str]:
        rows, period = Alert.objects.all(), filters["period"]
        if period:
            rows = rows.filter(Q(resolved_at=None) | Q(resolved_at__gt=period.start), since__lt=period.end)
        states = filters.get("state") or (["all"] if period else ["pending", "firing"])
        if not {"all", "resolved"} & set(states):
            rows = rows.filter(resolved_at=None)  # That has an index.
        if name := filters.get("rule"):
            rows = rows.filter(Q(rule_name=name) | Q(rule_id__in=Rule.objects.filter(name=name).values("pk")))
        wanted = {"node": filters.get("node"), "code__in": filters.get("code")}
        wanted |= {"severity__in": filters.get("severity"), "state__in": None if "all" in states else states}
        return matching(rows, **wanted), "-id"

    def describe(self, rows: list[Any], filters: dict[str, Any], now: int) -> Sequence[object]:
        return _described(rows)


class AlertDetail(PlainView):
    @operation("getAlert", "One alert", None, {200: shapes.Alert, **NOT_FOUND}, examples.ALERT)
    def get(self, request: Request, id: int) -> Response:
        return _reply(id)


class AlertAcknowledgement(PlainView):
    permission_classes = [CanOperate]

    @operation(
        "acknowledgeAlert",
        "Acknowledge an alert",
        None,
        {200: shapes.Alert, **NOT_FOUND, **_NOT_FIRING, **NOT_JSON},
        request=Acknowledge,
    )
    def post(self, request: Request, id: int) -> Response:
        """Needs the role operator. It stops the reminders until the alert gets more severe. Its end is still told."""
        comment = Acknowledge.read(request.data)["comment"]
        return _acknowledge(id, name_of(request), clock.now(), comment)

    @operation(
        "unacknowledgeAlert", "Take an acknowledgement back", None, {200: shapes.Alert, **NOT_FOUND, **_NOT_FIRING}
    )
    def delete(self, request: Request, id: int) -> Response:
        return _acknowledge(id, None, None, "")


class StatusView(PlainView):
    @operation("getAlerting", "When the rules last ran, and what is waiting", None, {200: shapes.AlertingStatus})
    def get(self, request: Request) -> Response:
        last_evaluation()
        return Response(current_status(clock.now()))


def _acknowledge(identity: int, by: str | None, at: int | None, comment: str) -> Response:
    firing = Alert.objects.filter(pk=found(Alert.objects.all(), identity).pk, state="firing")
    if not short_update(firing, acknowledged_by=by, acknowledged_at=at, acknowledgement=comment):
        raise ConflictError("The alert is not firing.")
    return _reply(identity)


def _reply(identity: int) -> Response:
    return Response(_described([found(Alert.objects.all(), identity)])[0])


def _described(rows: Sequence[Alert]) -> list[shapes.Alert]:
    silencer, base_url = Silencer(clock.now()), dashboard_url()
    return [describe_alert(row, base_url, () if row.resolved_at else silencer.covering(row)) for row in rows]
