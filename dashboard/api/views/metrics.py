from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from prometheus_client import generate_latest
from rest_framework.request import Request
from rest_framework.views import APIView

from dashboard import clock, telemetry
from dashboard.alerts.metrics import AlertingCollector
from dashboard.queries.fleet_metrics import FleetCollector


class MetricsView(APIView):
    @extend_schema(exclude=True)
    def get(self, request: Request) -> HttpResponse:
        now = clock.now()
        body = b"".join(map(generate_latest, (FleetCollector(now), AlertingCollector(now), telemetry.REGISTRY)))
        return HttpResponse(body, content_type="text/plain; version=0.0.4; charset=utf-8")
