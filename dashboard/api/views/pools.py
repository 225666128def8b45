from collections.abc import Sequence
from typing import Any, get_args

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema_view
from rest_framework import serializers

from cpumodel.document import Role
from dashboard.accounts.authentication import open_to_tenants
from dashboard.api import examples, parameters
from dashboard.api.lists import ListView
from dashboard.api.schema import list_operation
from dashboard.queries.pools import describe_pool, find_pools
from dashboard.queries.tenants import own_pools


class PoolQuery(parameters.AtQuery, parameters.ListQuery):
    node = parameters.text("The node's name.")
    manager = parameters.manager("The CPU manager.")
    role = serializers.ChoiceField(get_args(Role), required=False, help_text="What the pool is for.")


@extend_schema_view(get=list_operation("listPools", "The pools of the nodes that report", PoolQuery, [examples.POOL]))
@open_to_tenants
class PoolList(ListView):
    query = PoolQuery
    table_name = "pools"

    def find(self, filters: dict[str, Any], now: int) -> tuple[QuerySet[Any], str]:
        return find_pools(now=now, **{"at": None, **filters}).filter(own_pools(self.tenant)), "position"

    def describe(self, rows: list[Any], filters: dict[str, Any], now: int) -> Sequence[object]:
        return [describe_pool(row) for row in rows]
