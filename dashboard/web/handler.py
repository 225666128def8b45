"""Django's handler of HTTP, for the requests that fail before any middleware sees them."""

from typing import Any

from django.core.handlers.asgi import ASGIHandler
from django.http import JsonResponse


class HttpHandler(ASGIHandler):
    def create_request(self, scope: Any, body_file: Any) -> Any:
        try:
            return super().create_request(scope, body_file)
        except ValueError:  # Such as a parameter of Content-Type in an unknown encoding.
            return None, JsonResponse({"detail": "The request's headers cannot be read."}, status=400)
