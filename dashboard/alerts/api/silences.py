from collections.abc import Sequence
from typing import Any, get_args

from django.db.models import Q, QuerySet
from drf_spectacular.utils import extend_schema_view
from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from cpumodel import alert_shapes as shapes
from cpumodel.text import excerpt
from dashboard import clock
from dashboard.accounts.authentication import CanOperate, name_of
from dashboard.alerts.api import examples
from dashboard.alerts.api.common import NOT_FOUND, NOT_JSON, PlainView
from dashboard.alerts.forms import Form, SelectorText
from dashboard.alerts.models import Silence
from dashboard.alerts.silences import describe_silence, in_state
from dashboard.api import parameters
from dashboard.api.errors import found
from dashboard.api.lists import ListView
from dashboard.api.schema import list_operation, operation
from dashboard.history.locks import short_transaction, short_update


class SilenceForm(Form):
    matchers = serializers.DictField(
        child=serializers.CharField(max_length=2000, allow_blank=True),
        default=dict,
        help_text=f"The labels that an alert must have: any of {', '.join(shapes.LABELS)}.",
    )
    selector = SelectorText(required=False, allow_null=True, help_text="Only the nodes whose labels match.")
    comment = serializers.CharField(max_length=1000, help_text="Why.")
    starts_at = parameters.Time("Now by default.")
    expires_at = parameters.Expiry(longest_days=366)

    def validate_starts_at(self, at: int) -> int:
        return max(at, int(self.context["now"]))

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if unknown := [name for name in attrs["matchers"] if name not in shapes.LABELS]:
            raise ValidationError({"matchers": [f"{excerpt(unknown[0])} is not one of {', '.join(shapes.LABELS)}."]})
        if not (attrs["matchers"] or attrs.get("selector")):
            raise ValidationError({"matchers": ["Give a label or a selector; this would silence everything."]})
        if attrs.setdefault("starts_at", self.context["now"]) >= attrs["expires_at"]:
            raise ValidationError({"starts_at": ["It must start before it expires."]})
        return attrs


class SilenceQuery(parameters.PageQuery):
    state = parameters.AnyOf("Scheduled and active by default.", get_args(shapes.SilenceState))


@extend_schema_view(get=list_operation("listSilences", "Silences, newest first", SilenceQuery, [examples.SILENCE]))
class SilenceList(ListView):
    permission_classes = [CanOperate]
    query = SilenceQuery
    table_name = "silences"

    def find(self, filters: dict[str, Any], now: int) -> tuple[QuerySet[Any], str]:
        states = (in_state(state, now) for state in filters.get("state") or ("scheduled", "active"))
        return Silence.objects.filter(Q(*states, _connector=Q.OR)), "-id"

    def describe(self, rows: list[Any], filters: dict[str, Any], now: int) -> Sequence[object]:
        return [describe_silence(row, now) for row in rows]

    @operation(
        "createSilence", "Silence alerts for a while", None, {201: shapes.Silence, **NOT_JSON}, request=SilenceForm
    )
    def post(self, request: Request) -> Response:
        """Needs the role operator. Whoever was told that an alert fires is still told of its end."""
        now = clock.now()
        parameters.Query.read(request, now)
        fields = SilenceForm.read(request.data, now=now)
        with short_transaction():
            row = Silence.objects.create(**fields, created_by=name_of(request))
        return Response(describe_silence(row, now), status=201)


class SilenceDetail(PlainView):
    permission_classes = [CanOperate]

    @operation("getSilence", "One silence", None, {200: shapes.Silence, **NOT_FOUND}, examples.SILENCE)
    def get(self, request: Request, id: int) -> Response:
        return Response(describe_silence(found(Silence.objects.all(), id), clock.now()))

    @operation("endSilence", "End a silence", None, {204: None, **NOT_FOUND})
    def delete(self, request: Request, id: int) -> Response:
        """Needs the role operator. Its record stays."""
        now = clock.now()
        lasting = Silence.objects.filter(pk=found(Silence.objects.all(), id).pk, expires_at__gt=now)
        short_update(lasting, expires_at=now, ended_by=name_of(request))
        return Response(status=204)
