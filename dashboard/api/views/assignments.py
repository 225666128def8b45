from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema_view

from cpumodel.limits import MAX_CPUS
from dashboard.accounts.authentication import open_to_tenants
from dashboard.api import examples, parameters
from dashboard.api.lists import ListView
from dashboard.api.schema import list_operation
from dashboard.queries.assignments import describe_assignments, find_assignments, on_next_nodes
from dashboard.queries.common import Period
from dashboard.queries.tenants import own_rows


class AssignmentQuery(parameters.AtQuery, parameters.PeriodQuery, parameters.ListQuery):
    node = parameters.text("The node's name.")
    cpu = parameters.number("A CPU that was declared for the container, or that its cgroup allowed.", MAX_CPUS - 1)
    namespace = parameters.text("The pod's namespace.")
    pod = parameters.text("The pod's name.")
    workload = parameters.text("The pod's top controller, such as `Deployment/web`.")
    exclusive = parameters.switch("Only grants, or only the other containers.")


_SUMMARY = "Who held what: in a period, newest first; at a moment or now, by node"


@extend_schema_view(get=list_operation("listAssignments", _SUMMARY, AssignmentQuery, [examples.ASSIGNMENT]))
@open_to_tenants
class AssignmentList(ListView):
    query = AssignmentQuery
    table_name = "assignments"

    def find(self, filters: dict[str, Any], now: int) -> tuple[QuerySet[Any], str]:
        others = {name: value for name, value in filters.items() if name not in ("at", "period")}
        rows = find_assignments(_period(filters), now, **others).filter(own_rows(self.tenant))
        return rows, "-id" if filters["period"] else "position"

    def narrowed(self, rows: QuerySet[Any], ordering: str, after: str, limit: int) -> QuerySet[Any]:
        is_of_many = ordering == "position" and not {"node", "pod"} & set(self.request.query_params)
        return on_next_nodes(rows, after, limit) if is_of_many else rows

    def describe(self, rows: list[Any], filters: dict[str, Any], now: int) -> Sequence[object]:
        return describe_assignments(rows, _period(filters), now)

    def pinned_times(self, filters: dict[str, Any], now: int) -> dict[str, int]:
        # So that the pages of the current ones are one picture.
        return super().pinned_times(filters, now) or {"at": now}


def _period(filters: dict[str, Any]) -> Period | None:
    period: Period | None = filters["period"]
    return period if filters.get("at") is None else Period.moment(filters["at"])
