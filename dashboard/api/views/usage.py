from typing import Any

from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from cpumodel.answers import ContainerUsageSeries, UsageSeries
from cpumodel.moments import HOUR
from dashboard import clock
from dashboard.accounts.authentication import open_to_tenants, tenant_of
from dashboard.api import examples, parameters
from dashboard.api.schema import operation
from dashboard.api.views.nodes import NO_DATA, NodeView
from dashboard.queries.common import Period, TooLargeError
from dashboard.queries.usage import container_series, usage_series
from dashboard.usage.steps import StepError


class UsageQuery(parameters.PeriodQuery):
    step = parameters.Step(
        required=False, help_text="Seconds, or such as `5m`. By default, one that gives 720 times or fewer."
    )

    def bounds(self, start: int | None, end: int | None) -> tuple[int, int]:
        end = self.context["now"] if end is None else end
        return max(0, end - HOUR) if start is None else start, end

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        attrs = super().validate(attrs)
        period = attrs.pop("period") or Period(*self.bounds(None, None))
        return {"period": period, "step_seconds": attrs.pop("step", None), **attrs}


class ContainerUsageQuery(UsageQuery):
    namespace = parameters.text("The pod's namespace.")
    pod = parameters.text("The pod's name.")


class _SeriesView(NodeView):
    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, StepError):
            return Response({"step": [str(exc)], "suggested_step": exc.step_seconds}, status=400)
        return super().handle_exception(
            ValidationError({"from": [str(exc)]}) if isinstance(exc, TooLargeError) else exc
        )


@open_to_tenants
class CpuUsage(_SeriesView):
    @operation("getUsage", "Each CPU's mean and peak load", UsageQuery, {200: UsageSeries, **NO_DATA}, examples.USAGE)
    def get(self, request: Request, name: str) -> Response:
        """The period is the last hour by default."""
        now = clock.now()
        return Response(
            usage_series(self.node(name), now=now, tenant=tenant_of(request.user), **UsageQuery.read(request, now))
        )


@open_to_tenants
class ContainerUsage(_SeriesView):
    @operation(
        "getContainerUsage",
        "Each container's CPU time and throttling",
        ContainerUsageQuery,
        {200: ContainerUsageSeries, **NO_DATA},
        examples.CONTAINER_USAGE,
    )
    def get(self, request: Request, name: str) -> Response:
        """The period is the last hour by default."""
        now = clock.now()
        return Response(
            container_series(
                self.node(name), now=now, tenant=tenant_of(request.user), **ContainerUsageQuery.read(request, now)
            )
        )
