"""The OpenAPI schema, and its browsable page."""

from typing import Any

from django.conf import settings
from django.http import HttpResponse
from drf_spectacular.renderers import (
    OpenApiJsonRenderer,
    OpenApiJsonRenderer2,
    OpenApiYamlRenderer,
    OpenApiYamlRenderer2,
)
from drf_spectacular.utils import extend_schema
from drf_spectacular.views import SpectacularAPIView
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from dashboard.accounts.authentication import open_to_tenants
from dashboard.web.views import render_page


@open_to_tenants
class SchemaView(SpectacularAPIView):
    """JSON, unless YAML is asked for."""

    content_negotiation_class = DefaultContentNegotiation
    renderer_classes = [OpenApiJsonRenderer2, OpenApiJsonRenderer, OpenApiYamlRenderer, OpenApiYamlRenderer2]

    @extend_schema(exclude=True)
    def get(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        response: Response = super().get(request, *args, **kwargs)  # type: ignore[no-untyped-call]
        if settings.PATH_PREFIX:
            response.data["servers"] = [{"url": settings.PATH_PREFIX}]
        return response


@open_to_tenants
class DocsView(APIView):
    """Swagger UI on a page of our own, since the stock one has inline script and style."""

    @extend_schema(exclude=True)
    def get(self, request: Request) -> HttpResponse:
        return render_page(request._request, "reference")
