"""Liveness and readiness. Neither needs credentials."""

from django.db import Error
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_safe

from dashboard.history.models import Node


@require_safe
def health(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"status": "ok"})


@require_safe
def readiness(request: HttpRequest) -> HttpResponse:
    try:
        Node.objects.exists()
    except Error:
        return JsonResponse({"status": "unavailable", "detail": "The store cannot be read."}, status=503)
    return JsonResponse({"status": "ok"})
