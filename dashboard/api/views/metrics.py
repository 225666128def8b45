from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from prometheus_client import generate_latest
from rest_framework.request import Request
from rest_framework.views import APIView

from dashboard import clock, telemetry
from dashboard.alerts.metrics import AlertingCollector
from dashboard.queries.fleet_metrics import DashboardCollector, fleet_gauges


class MetricsView(APIView):
    @extend_schema(exclude=True)
    def get(self, request: Request) -> HttpResponse:
        now = clock.now()
        collectors = (DashboardCollector(now), AlertingCollector(now), telemetry.REGISTRY)
        body = b"".join([*map(bytes, fleet_gauges(now)), *map(generate_latest, collectors)])
        return HttpResponse(body, content_type="text/plain; version=0.0.4; charset=utf-8")
