"""Django's handler of HTTP, for what must happen before any middleware sees a request."""

from typing import Any

from django.core.handlers.asgi import ASGIHandler
from django.http import JsonResponse

from dashboard.right_of_way import right_of_way


class HttpHandler(ASGIHandler):
    def create_request(self, scope: Any, body_file: Any) -> Any:
        try:
            return super().create_request(scope, body_file)
        except ValueError:  # Such as a parameter of Content-Type in an unknown encoding.
            return None, JsonResponse({"detail": "The request's headers cannot be read."}, status=400)

    async def run_get_response(self, request: Any) -> Any:
        with right_of_way.taken():
            return await super().run_get_response(request)
