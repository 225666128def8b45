from collections.abc import Iterable, Sequence
from typing import Any, get_args

from drf_spectacular.utils import extend_schema_view
from rest_framework.exceptions import ValidationError

from cpumodel.document import SEVERITIES
from cpumodel.incidents import Incident, IncidentState
from cpumodel.moments import LAST_MOMENT, to_moment
from cpumodel.rules import CODES
from dashboard.accounts.authentication import open_to_tenants
from dashboard.api import examples, parameters
from dashboard.api.lists import ComputedList
from dashboard.api.schema import list_operation
from dashboard.queries.common import TooLargeError
from dashboard.queries.incidents import find_incidents, with_changes


class IncidentQuery(parameters.AtQuery, parameters.PeriodQuery, parameters.ListQuery):
    node = parameters.text("A node that it touches.")
    code = parameters.AnyOf("The kind of one of its findings.", CODES)
    severity = parameters.AnyOf("Its severity.", SEVERITIES)
    state = parameters.AnyOf("Its state. Only a period has resolved ones.", get_args(IncidentState))


_SUMMARY = "Findings grouped by cause and workload, newest first: those that last, or those of a period"


@extend_schema_view(get=list_operation("listIncidents", _SUMMARY, IncidentQuery, [examples.INCIDENT]))
@open_to_tenants
class IncidentList(ComputedList):
    query = IncidentQuery
    table_name = "incidents"

    def compute(self, filters: dict[str, Any], now: int) -> Iterable[tuple[str, object]]:
        try:
            incidents = find_incidents(now, filters.get("at"), filters["period"], filters.get("selector"), self.tenant)
        except TooLargeError as error:
            raise ValidationError({"from": [str(error)]}) from error
        wanted = (incident for incident in incidents if _matches(incident, filters))
        return ((f"{LAST_MOMENT - to_moment(one.first_seen):012x}{one.id}", one) for one in wanted)

    def describe(self, rows: list[Any], filters: dict[str, Any], now: int) -> Sequence[object]:
        return with_changes(rows, self.tenant)

    def pinned_times(self, filters: dict[str, Any], now: int) -> dict[str, int]:
        # An incident moves in the list when its oldest finding resolves.
        return super().pinned_times(filters, now) or {"at": now}


def _matches(incident: Incident, filters: dict[str, Any]) -> bool:
    has: dict[str, list[str]] = {"code": incident.codes, "severity": [incident.severity], "state": [incident.state]}
    if "node" in filters and filters["node"] not in incident.nodes:
        return False
    return all(set(filters[name]).intersection(values) for name, values in has.items() if name in filters)
