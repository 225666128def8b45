"""Liveness and readiness. Neither needs credentials, and liveness needs no store."""

from django.db import Error
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_safe

from dashboard.history.models import Node
from dashboard.write_health import write_health


@require_safe
def health(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"status": "ok"})


@require_safe
def readiness(request: HttpRequest) -> HttpResponse:
    """Redis does not count: without it a replica still records, and still shows every node."""
    if problem := write_health.problem or _read_problem():
        response = JsonResponse({"status": "unavailable", "detail": problem}, status=503)
        response._has_been_logged = True  # type: ignore[attr-defined]  # Else Django logs every probe as an error.
        return response
    return JsonResponse({"status": "ok"})


def _read_problem() -> str | None:
    try:
        Node.objects.exists()
    except Error:
        return "The store cannot be read."
    return None
