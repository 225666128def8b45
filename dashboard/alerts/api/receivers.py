from collections.abc import Sequence
from contextlib import suppress
from typing import Any, cast

from django.conf import settings
from django.db.models import Count, F, Q, QuerySet
from drf_spectacular.utils import extend_schema_view
from msgspec.structs import replace
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from cpumodel import alert_shapes as shapes
from dashboard import clock
from dashboard.accounts.authentication import CanConfigure, name_of
from dashboard.accounts.models import Role
from dashboard.alerts import catalog
from dashboard.alerts.api import examples
from dashboard.alerts.api.common import CONFLICT, NOT_FOUND, NOT_JSON, PlainView, changes_in, check_editable, has_file
from dashboard.alerts.api.deliveries import describe_delivery
from dashboard.alerts.describing import time_or_none
from dashboard.alerts.forms import ReceiverForm
from dashboard.alerts.models import Receiver
from dashboard.alerts.outbox import enqueue_test
from dashboard.alerts.transports import TRANSPORTS, webhook
from dashboard.api import parameters
from dashboard.api.errors import ConflictError, found
from dashboard.api.lists import ListView
from dashboard.api.schema import list_operation, operation
from dashboard.audit.middleware import name_target
from dashboard.history.locks import short_transaction
from dashboard.queries.common import bytewise

_RECEIVERS: QuerySet[Any] = Receiver.objects.annotate(
    waiting=Count("deliveries", filter=Q(deliveries__state="waiting"))
)


@extend_schema_view(
    get=list_operation("listReceivers", "Receivers, by name", parameters.PageQuery, [examples.RECEIVER])
)
class ReceiverList(ListView):
    permission_classes = [CanConfigure]
    query = parameters.PageQuery
    table_name = "receivers"

    def find(self, filters: dict[str, Any], now: int) -> tuple[QuerySet[Any], str]:
        return _RECEIVERS.annotate(position=bytewise(F("name"))), "position"

    def describe(self, rows: list[Any], filters: dict[str, Any], now: int) -> Sequence[object]:
        return _described(rows, self.request)

    @operation("createReceiver", "Create a receiver", None, {201: shapes.Receiver, **NOT_JSON}, request=ReceiverForm)
    def post(self, request: Request) -> Response:
        """Needs the role admin. A webhook without a `secret` is given one, which only this reply shows."""
        parameters.Query.read(request, clock.now())
        fields = ReceiverForm.read(request.data)
        generated = webhook.new_secret() if fields["kind"] == "webhook" and not fields["secret"] else None
        with short_transaction():
            catalog.lock()
            row = catalog.save_receiver(
                Receiver(), {**fields, "secret": generated or fields["secret"]}, "api", clock.now()
            )
        return Response(replace(_described([found(_RECEIVERS, row.pk)], request)[0], secret=generated), status=201)


class ReceiverDetail(PlainView):
    permission_classes = [CanConfigure]

    @operation("getReceiver", "One receiver", None, {200: shapes.Receiver, **NOT_FOUND}, examples.RECEIVER)
    def get(self, request: Request, id: int) -> Response:
        return Response(_described([found(_RECEIVERS, id)], request)[0])

    @operation(
        "changeReceiver",
        "Change a receiver",
        None,
        {200: shapes.Receiver, **NOT_FOUND, **CONFLICT, **NOT_JSON},
        request=ReceiverForm,
    )
    def patch(self, request: Request, id: int) -> Response:
        """Needs the role admin. A field that is left out stays. What an old address refused goes to a new one."""
        changes = changes_in(request)
        with short_transaction():
            catalog.lock()
            check_editable(row := found(_RECEIVERS, id))
            if changes.get("kind", row.kind) != row.kind:
                raise ValidationError({"kind": ["It cannot change. Create another receiver."]})
            kept = {name: getattr(row, name) for name in ("name", "kind", "url", "secret", "to")}
            if row.kind == "alertmanager" and changes.get("url", row.url) != row.url:
                del kept["secret"]  # A token is sent as it is, so another address would learn it.
            fields = ReceiverForm.read({**kept, "enabled": row.is_enabled, "default": row.is_default, **changes})
            catalog.save_receiver(row, fields, "api", clock.now())
        return self.get(request, id)

    @operation("deleteReceiver", "Delete a receiver and its log", None, {204: None, **NOT_FOUND, **CONFLICT})
    def delete(self, request: Request, id: int) -> Response:
        """Needs the role admin, and that no rule names it."""
        with short_transaction():
            catalog.lock()
            check_editable(row := found(_RECEIVERS, id))
            try:
                catalog.delete_receiver(row)
            except catalog.InUseError as error:
                raise ConflictError(f"{error} Change the rules first.") from error
        name_target(request, row.name)
        return Response(status=204)


class ReceiverTest(PlainView):
    permission_classes = [CanConfigure]

    @operation("testReceiver", "Send a test", None, {202: shapes.Delivery, **NOT_FOUND}, request=None)
    def post(self, request: Request, id: int) -> Response:
        """Needs the role admin. It goes the way of every message, and is tried once; follow it in `deliveries/`."""
        delivery = enqueue_test(found(_RECEIVERS, id), name_of(request), clock.now())
        return Response(describe_delivery(delivery), status=202)


def _described(rows: Sequence[Any], request: Request) -> list[shapes.Receiver]:
    is_admin, is_file_in_charge = getattr(request.user, "role", None) == Role.ADMIN, has_file()
    return [
        shapes.Receiver(
            id=row.pk,
            name=row.name,
            kind=row.kind,
            enabled=row.is_enabled,
            default=row.is_default,
            address=_hint(row) if is_admin else None,
            to=row.to if is_admin and row.kind == "email" else None,
            has_secret=bool(row.secret),
            source=cast(shapes.Source, row.source),
            read_only=row.source == "file" and is_file_in_charge,
            waiting=row.waiting,
            last_delivered_at=time_or_none(row.delivered_at),
            last_error=row.error,
        )
        for row in rows
    ]


def _hint(row: Receiver) -> str | None:
    with suppress(ValueError):
        return TRANSPORTS[row.kind].hint(row.url or settings.SMTP_URL or "")
    return None
