from typing import Any

from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from cpumodel.fit.answers import FitAnswer
from cpumodel.fit.demand import Demand
from cpumodel.fit.manifest import WhichWorkloadError, read_manifest
from cpumodel.limits import MAX_CPUS
from dashboard import clock
from dashboard.accounts.authentication import open_to_tenants, tenant_of
from dashboard.api import fit_examples, parameters
from dashboard.api.bodies import refuse_unknown
from dashboard.api.schema import Problem, operation
from dashboard.queries.fit import fit_among
from dashboard.queries.states import chosen_nodes


class FitQuestion(serializers.Serializer[None]):
    cpus = serializers.IntegerField(
        required=False, min_value=1, max_value=MAX_CPUS, help_text="One container with this many exclusive CPUs."
    )
    manifest = serializers.CharField(
        required=False, trim_whitespace=False, help_text="YAML or JSON with a Pod, or a workload that makes pods."
    )
    workload = parameters.text("Which of several workloads in the manifest: `Kind/name`, or the name.")
    selector = parameters.Selector(required=False, help_text="Only the nodes whose labels match, as in `kubectl -l`.")
    node = parameters.text("Only this node.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        refuse_unknown(sorted(self.initial_data), self.fields)
        if ("cpus" in attrs) == ("manifest" in attrs):
            raise ValidationError({name: ["Give either cpus or manifest."] for name in ("cpus", "manifest")})
        cpus, manifest, workload = (attrs.pop(name, None) for name in ("cpus", "manifest", "workload"))
        try:
            return {**attrs, "demand": Demand.of_count(cpus) if cpus else read_manifest(manifest, workload)}
        except WhichWorkloadError as error:
            raise ValidationError({"workload": [f"In the manifest, {error}."], "workloads": error.names}) from error
        except ValueError as error:
            raise ValidationError({"manifest": [f"The manifest cannot be read: {error}."]}) from error


@open_to_tenants
class FitView(APIView):
    changes_nothing = True

    @operation(
        "fit",
        "Would a pod be admitted, and on which CPUs",
        parameters.AtQuery,
        {200: FitAnswer, 415: Problem},
        fit_examples.FIT,
        request=FitQuestion,
    )
    def post(self, request: Request) -> Response:
        """It changes nothing, so a viewer may ask. The nodes come best first."""
        now = clock.now()
        at = parameters.AtQuery.read(request, now).get("at")
        question = FitQuestion(data=request.data)
        question.is_valid(raise_exception=True)
        filters = dict(question.validated_data)
        demand = filters.pop("demand")
        return Response(fit_among(chosen_nodes(at, **filters), demand, at, now, tenant_of(request.user)))
