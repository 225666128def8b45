from django.http import HttpResponseBase
from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.views import APIView

from cpumodel.moments import DAY
from dashboard import clock
from dashboard.accounts.authentication import open_to_tenants, tenant_of
from dashboard.api import fit_examples, parameters
from dashboard.api.schema import list_operation
from dashboard.api.tables import one_page, wants_csv
from dashboard.queries.common import TooLargeError
from dashboard.queries.states import chosen_nodes
from dashboard.queries.waste import waste


class WasteQuery(parameters.WindowQuery, parameters.TableQuery):
    usual_window_ms = DAY
    node = parameters.text("The node's name.")
    namespace = parameters.text("The pod's namespace.")
    group_by = serializers.ChoiceField(
        ["workload", "namespace"], default="workload", help_text="Workloads need the API."
    )


@open_to_tenants
class WasteList(APIView):
    @list_operation("listWaste", "Exclusive CPUs that are idle, stale or stranded", WasteQuery, [fit_examples.WASTE])
    def get(self, request: Request) -> HttpResponseBase:
        """The most wasteful first. The list is always one page."""
        now = clock.now()
        filters = WasteQuery.read(request, now)
        at, period = filters["at"], filters["window"]
        nodes = list(chosen_nodes(at, filters.get("selector"), filters.get("node")).values_list("name", flat=True))
        try:
            results = waste(
                nodes, period, at, now, filters.get("namespace"), filters["group_by"], tenant_of(request.user)
            )
        except TooLargeError as error:
            raise ValidationError({"from": [str(error)]}) from error
        return one_page("waste", results, wants_csv(request, filters.get("format")))
