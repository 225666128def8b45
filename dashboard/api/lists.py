"""What every list does: read its parameters, page, and answer in JSON or CSV."""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

from django.db.models import QuerySet
from django.http import HttpResponseBase
from rest_framework.exceptions import ValidationError
from rest_framework.pagination import Cursor
from rest_framework.request import Request
from rest_framework.views import APIView

from cpumodel.moments import rfc3339
from cpumodel.tenants.tenant import Tenant
from dashboard import clock
from dashboard.accounts.authentication import tenant_of
from dashboard.api.paging import DEFAULT_LIMIT, MemoryPager, Pager
from dashboard.api.parameters import ListQuery
from dashboard.api.tables import MAX_CSV_ROWS, csv_response, wants_csv
from dashboard.queries.labels import selected_nodes


class ListView(APIView):
    """`filters` are the validated parameters, less those of paging. A list of nodes applies the selector itself."""

    query: ClassVar[type[ListQuery]]
    table_name: ClassVar[str]
    node_field: ClassVar[str] = "node"

    @property
    def tenant(self) -> Tenant | None:
        return tenant_of(self.request.user)

    def find(self, filters: dict[str, Any], now: int) -> tuple[QuerySet[Any], str]:
        """The rows, and the unique column that orders them."""
        raise NotImplementedError

    def describe(self, rows: list[Any], filters: dict[str, Any], now: int) -> Sequence[object]:
        raise NotImplementedError

    def narrowed(self, rows: QuerySet[Any], ordering: str, after: str, limit: int) -> QuerySet[Any]:
        """Fewer rows to sort, among which are still the `limit` after a position, and the next one."""
        return rows

    def pinned_times(self, filters: dict[str, Any], now: int) -> dict[str, int]:
        """The times that later pages must share with this one; `-1h` would move between requests."""
        period = filters.get("period")
        times = {
            "at": now if filters.get("at") is None else filters["at"],
            "from": period and period.start,
            "to": period and period.end,
        }
        return {name: at for name, at in times.items() if at is not None and name in self.request.query_params}

    def get(self, request: Request) -> HttpResponseBase:
        now = clock.now()
        filters = self.query.read(request, now)
        as_csv = wants_csv(request, filters.pop("format", None))
        limit, cursor = filters.pop("limit", None), filters.pop("cursor", None)
        selector = None if self.node_field == "pk" else filters.pop("selector", None)
        rows, ordering = self.find(filters, now)
        if selector:
            rows = rows.filter(**{f"{self.node_field}__in": selected_nodes(selector, filters.get("at"))})
        if as_csv and not (limit or cursor):
            if rows[MAX_CSV_ROWS : MAX_CSV_ROWS + 1].exists():
                message = (
                    f"The list has over {MAX_CSV_ROWS} rows. Narrow it, or set a limit and follow the Link header."
                )
                raise ValidationError({"limit": [message]})
            return csv_response(self.table_name, self.describe(list(rows.order_by(ordering)), filters, now))
        pager = Pager(ordering, limit or DEFAULT_LIMIT)
        start = pager.decode_cursor(request) or Cursor(0, False, None)
        if not (start.reverse or start.offset):
            rows = self.narrowed(rows, ordering, str(start.position or ""), limit or DEFAULT_LIMIT)
        results = self.describe(pager.rows(rows, request, self.pinned(filters, now)), filters, now)
        return self.page(pager, results, as_csv)

    def pinned(self, filters: dict[str, Any], now: int) -> dict[str, str]:
        return {name: rfc3339(at) for name, at in self.pinned_times(filters, now).items()}

    def page(self, pager: Pager, results: Sequence[object], as_csv: bool) -> HttpResponseBase:
        if not as_csv:
            return pager.get_paginated_response(results)
        response = csv_response(self.table_name, results)
        if next_page := pager.get_next_link():
            response["Link"] = f'<{next_page}>; rel="next"'
        return response


class ComputedList(ListView):
    """A list that the store cannot page, because it is worked out in memory. `filters` has the selector too."""

    def compute(self, filters: dict[str, Any], now: int) -> Iterable[tuple[str, object]]:
        """Each result, after the unique text that orders it."""
        raise NotImplementedError

    def describe(self, rows: list[Any], filters: dict[str, Any], now: int) -> Sequence[object]:
        return rows

    def get(self, request: Request) -> HttpResponseBase:
        now = clock.now()
        filters = self.query.read(request, now)
        as_csv = wants_csv(request, filters.get("format"))
        by_position = dict(self.compute(filters, now))
        if as_csv and not (filters.get("limit") or filters.get("cursor")):
            return csv_response(self.table_name, [by_position[position] for position in sorted(by_position)])
        pager = MemoryPager("", filters.get("limit") or DEFAULT_LIMIT)
        positions = pager.positions(sorted(by_position), request, self.pinned(filters, now))
        return self.page(pager, self.describe([by_position[one] for one in positions], filters, now), as_csv)
