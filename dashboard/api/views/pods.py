from datetime import datetime
from typing import Literal

from drf_spectacular.utils import OpenApiResponse
from msgspec import Struct
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from cpumodel.moments import rfc3339, to_datetime
from cpumodel.verdict.shapes import PodDetail
from dashboard import clock
from dashboard.accounts.authentication import open_to_tenants, tenant_of
from dashboard.api import examples, parameters
from dashboard.api.schema import operation
from dashboard.queries.nodes import GapError
from dashboard.queries.pods import NoPodError, pod_verdict


class NoPod(Struct):
    """`last_observed_at` is the last moment before that has a verdict, and `node` is where the pod was then."""

    detail: str
    code: Literal["unknown-pod", "gap"]
    last_observed_at: datetime | None = None
    node: str | None = None


class PodQuery(parameters.AtQuery):
    node = parameters.text("The pod's node, should several have a pod of this name.")


@open_to_tenants
class OnePod(APIView):
    @operation(
        "getPod",
        "Is a pod pinned, is it alone, and if not, why?",
        PodQuery,
        {200: PodDetail, 404: OpenApiResponse(NoPod, "No node has such a pod, or there is no data for that moment.")},
        examples.POD,
    )
    def get(self, request: Request, namespace: str, name: str) -> Response:
        now, tenant = clock.now(), tenant_of(request.user)
        if tenant and namespace not in tenant.namespaces:  # Before looking, so that the answer tells nothing.
            raise PermissionDenied("This namespace is not one of yours.")
        try:
            return Response(pod_verdict(namespace, name, now, **PodQuery.read(request, now), tenant=tenant))
        except GapError as gap:
            heard_at = None if gap.heard_at is None else to_datetime(gap.heard_at)
            return Response(NoPod("That moment is in a gap in the data of the pod's node.", "gap", heard_at), 404)
        except NoPodError as absent:
            return Response(_absence(absent), 404)


def _absence(absent: NoPodError) -> NoPod:
    if absent.seen_at is None:
        return NoPod("No node had reported a container of this pod. It may not have started.", "unknown-pod")
    detail = f"This pod is gone. It was last seen on {absent.node} at {rfc3339(absent.seen_at)}."
    return NoPod(detail, "unknown-pod", to_datetime(absent.seen_at), absent.node)
