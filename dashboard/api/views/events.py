from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema_view
from rest_framework import serializers

from cpumodel.events import EVENT_KINDS
from cpumodel.limits import MAX_CPUS
from dashboard.accounts.authentication import open_to_tenants
from dashboard.api import examples, parameters
from dashboard.api.lists import ListView
from dashboard.api.schema import list_operation
from dashboard.queries.common import Period
from dashboard.queries.events import describe_event, find_events, nearest_events
from dashboard.queries.tenants import own_events


class EventQuery(parameters.PeriodQuery, parameters.ListQuery):
    at = parameters.Time("Only what had happened by this moment.")
    node = parameters.text("The node's name.")
    cpu = parameters.number("A CPU that the event is about.", MAX_CPUS - 1)
    namespace = parameters.text("The pod's namespace.")
    pod = parameters.text("The pod's name.")
    kind = parameters.AnyOf("The kind of event.", EVENT_KINDS)
    order = serializers.ChoiceField(["oldest", "newest"], default="oldest", help_text="Which come first.")


@extend_schema_view(get=list_operation("listEvents", "Every change, in order", EventQuery, [examples.EVENT]))
@open_to_tenants
class EventList(ListView):
    query = EventQuery
    table_name = "events"

    def find(self, filters: dict[str, Any], now: int) -> tuple[QuerySet[Any], str]:
        others = {name: value for name, value in filters.items() if name not in ("at", "order")}
        if "at" in filters:
            others["period"] = Period(0, filters["at"] + 1)
        return find_events(**others).filter(own_events(self.tenant)), "id" if filters["order"] == "oldest" else "-id"

    def narrowed(self, rows: QuerySet[Any], ordering: str, after: str, limit: int) -> QuerySet[Any]:
        return nearest_events(rows, after, limit, ordering == "-id") if "node" in self.request.query_params else rows

    def describe(self, rows: list[Any], filters: dict[str, Any], now: int) -> Sequence[object]:
        return [describe_event(row) for row in rows]
