from django.http import HttpResponseBase
from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.views import APIView

from dashboard import clock
from dashboard.accounts.authentication import open_to_tenants, tenant_of
from dashboard.api import examples, parameters
from dashboard.api.schema import list_operation
from dashboard.api.tables import one_page, wants_csv
from dashboard.queries.common import Period, TooLargeError
from dashboard.queries.cpu_hours import cpu_hours


class CpuHoursQuery(parameters.PeriodQuery, parameters.TableQuery):
    node = parameters.text("The node's name.")
    namespace = parameters.text("The pod's namespace.")
    group_by = serializers.ChoiceField(
        ["namespace", "workload"], default="namespace", help_text="Workloads need the API."
    )


@open_to_tenants
class CpuHoursList(APIView):
    @list_operation("listCpuHours", "Exclusive CPU-hours by namespace or workload", CpuHoursQuery, [examples.CPU_HOURS])
    def get(self, request: Request) -> HttpResponseBase:
        """For showback. The period is all of history by default, and the list is always one page."""
        now = clock.now()
        filters = CpuHoursQuery.read(request, now)
        as_csv = wants_csv(request, filters.pop("format", None))
        try:
            results = cpu_hours(filters.pop("period") or Period(0, now), now, **filters, tenant=tenant_of(request.user))
        except TooLargeError as error:
            raise ValidationError({"from": [str(error)]}) from error
        return one_page("cpu-hours", results, as_csv)
