"""The lists that have an answer for every node."""

from collections.abc import Iterable
from typing import Any, get_args

from drf_spectacular.utils import extend_schema_view
from rest_framework import serializers

from cpumodel.preflight import Outcome
from cpumodel.records import fingerprint
from cpumodel.rules import CODES
from dashboard.api import examples, parameters
from dashboard.api.lists import ComputedList
from dashboard.api.schema import list_operation
from dashboard.queries.surveys import outliers, preflights, unchecked_rules


class PreflightQuery(parameters.AtQuery, parameters.ListQuery):
    node = parameters.text("The node's name.")
    outcome = parameters.AnyOf("The worse of the two outcomes.", get_args(Outcome))


class OutlierQuery(parameters.AtQuery, parameters.ListQuery):
    group_by = serializers.CharField(
        required=False, max_length=317, help_text="The label that names a node's pool. By default, a usual one."
    )
    odd = parameters.switch("Only the nodes that differ from most of their pool, or only those known not to.")


class UncheckedQuery(parameters.AtQuery, parameters.ListQuery):
    node = parameters.text("The node's name.")
    code = parameters.AnyOf("One of the rules.", CODES)


_PREFLIGHT = "What a kubelet restart and a daemon-reload would do to each node"


@extend_schema_view(get=list_operation("listPreflight", _PREFLIGHT, PreflightQuery, [examples.PREFLIGHT]))
class PreflightList(ComputedList):
    query = PreflightQuery
    table_name = "preflight"

    def compute(self, filters: dict[str, Any], now: int) -> Iterable[tuple[str, object]]:
        found = preflights(now, filters.get("at"), filters.get("selector"), filters.get("node"))
        return ((one.node, one) for one in found if one.outcome in filters.get("outcome", [one.outcome]))


_OUTLIERS = "How each node differs from the rest of its pool"


@extend_schema_view(get=list_operation("listOutliers", _OUTLIERS, OutlierQuery, [examples.OUTLIER]))
class OutlierList(ComputedList):
    query = OutlierQuery
    table_name = "outliers"

    def compute(self, filters: dict[str, Any], now: int) -> Iterable[tuple[str, object]]:
        found = outliers(now, filters.get("at"), filters.get("selector"), filters.get("group_by"))
        return ((one.node, one) for one in found if one.odd == filters.get("odd", one.odd))


_UNCHECKED = "What could not be checked on each node, and why"


@extend_schema_view(get=list_operation("listUnchecked", _UNCHECKED, UncheckedQuery, [examples.UNCHECKED]))
class UncheckedList(ComputedList):
    query = UncheckedQuery
    table_name = "unchecked"

    def compute(self, filters: dict[str, Any], now: int) -> Iterable[tuple[str, object]]:
        found = unchecked_rules(now, filters.get("at"), filters.get("selector"), filters.get("node"))
        wanted = (one for one in found if set(one.codes).intersection(filters.get("code", one.codes)))
        return ((f"{one.node} {fingerprint('', one.reason)}", one) for one in wanted)
