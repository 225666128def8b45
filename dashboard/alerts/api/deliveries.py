from collections.abc import Sequence
from typing import Any, cast, get_args

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema_view

from cpumodel import alert_shapes as shapes
from cpumodel.moments import to_datetime
from dashboard.alerts.api import examples
from dashboard.alerts.describing import time_or_none
from dashboard.alerts.models import Delivery
from dashboard.api import parameters
from dashboard.api.lists import ListView
from dashboard.api.schema import list_operation
from dashboard.queries.common import matching


class DeliveryQuery(parameters.PageQuery):
    id = parameters.text("The message's id.")
    receiver = parameters.text("The receiver's name.")
    rule = parameters.text("The rule's name.")
    state = parameters.AnyOf("How far it has got.", get_args(shapes.DeliveryState))


@extend_schema_view(
    get=list_operation("listDeliveries", "The log of messages, newest first", DeliveryQuery, [examples.DELIVERY])
)
class DeliveryList(ListView):
    query = DeliveryQuery
    table_name = "deliveries"

    def find(self, filters: dict[str, Any], now: int) -> tuple[QuerySet[Any], str]:
        rows = Delivery.objects.select_related("receiver").defer("alerts")
        wanted = {"identity": filters.get("id"), "receiver__name": filters.get("receiver")}
        return matching(rows, **wanted, rule_name=filters.get("rule"), state__in=filters.get("state")), "-id"

    def describe(self, rows: list[Any], filters: dict[str, Any], now: int) -> Sequence[object]:
        return [describe_delivery(row) for row in rows]


def describe_delivery(row: Delivery) -> shapes.Delivery:
    return shapes.Delivery(
        id=row.identity,
        receiver=row.receiver.name,
        rule=row.rule_name,
        kind=cast(shapes.DeliveryKind, row.kind),
        state=cast(shapes.DeliveryState, row.state),
        alerts=row.alert_ids,
        summary=row.summary,
        created_at=to_datetime(row.created_at),
        attempts=row.attempts,
        delivered_at=time_or_none(row.finished_at) if row.state == "delivered" else None,
        next_attempt_at=to_datetime(row.due_at) if row.state == "waiting" else None,
        error=row.error,
    )
