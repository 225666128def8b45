from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema_view
from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request

from cpumodel.limits import MAX_CPUS
from cpumodel.moments import DAY
from dashboard import clock
from dashboard.accounts.authentication import open_to_tenants
from dashboard.api import fit_examples, parameters
from dashboard.api.lists import ListView
from dashboard.api.schema import list_operation
from dashboard.api.tables import one_page, wants_csv
from dashboard.history.models import Node
from dashboard.queries.capacity import headrooms
from dashboard.queries.states import chosen_nodes


class CapacityQuery(parameters.WindowQuery, parameters.ListQuery):
    usual_window_ms = 7 * DAY
    per = serializers.ChoiceField(
        ["node", "pool", "group"],
        required=False,
        help_text="A result for each node (the default), each exclusive pool, or each group. Groups are one page.",
    )
    group_by = parameters.text("Sum the nodes by the value of this label. With `per=group` alone, all are one group.")
    size = serializers.IntegerField(
        min_value=1, max_value=MAX_CPUS, default=2, help_text="The CPUs of the pods in `room`."
    )
    node = parameters.text("The node's name.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs.setdefault("per", "group" if "group_by" in attrs else "node") != "group" and "group_by" in attrs:
            raise ValidationError({"per": ["With group_by, the results are per group."]})
        return super().validate(attrs)


@extend_schema_view(
    get=list_operation("listCapacity", "Room for exclusive CPUs, and its trend", CapacityQuery, [fit_examples.HEADROOM])
)
@open_to_tenants
class CapacityList(ListView):
    query = CapacityQuery
    table_name = "capacity"
    node_field = "pk"

    def get(self, request: Request) -> HttpResponseBase:
        """Nodes that pin nothing are left out, so a page can be shorter than its limit."""
        now = clock.now()
        filters = self.query.read(request, now)
        if filters["per"] != "group":
            return super().get(request)
        nodes = chosen_nodes(filters.get("at"), filters.get("selector"), filters.get("node"))
        results = _headrooms(nodes, filters, now)
        return one_page(self.table_name, results, wants_csv(request, filters.get("format")))

    def find(self, filters: dict[str, Any], now: int) -> tuple[QuerySet[Any], str]:
        return chosen_nodes(filters.get("at"), filters.get("selector"), filters.get("node")), "position"

    def pinned_times(self, filters: dict[str, Any], now: int) -> dict[str, int]:
        return super().pinned_times({**filters, "period": filters["window"]}, now)

    def describe(self, rows: list[Any], filters: dict[str, Any], now: int) -> Sequence[object]:
        return _headrooms(Node.objects.filter(pk__in=[row.pk for row in rows]), filters, now)


def _headrooms(nodes: QuerySet[Any], filters: dict[str, Any], now: int) -> Sequence[object]:
    at, group_by = filters.get("at"), filters.get("group_by")
    return headrooms(nodes, at, now, filters["window"].start, filters["size"], filters["per"], group_by)
