"""Django's handler of HTTP, with a request's middleware and view in one call to a thread.

The stock one goes back to the event loop between any two of them, and waits each time behind the fleet's messages.
"""

from contextlib import nullcontext
from typing import Any

from asgiref.sync import sync_to_async
from django.core.handlers.asgi import ASGIHandler
from django.db import connection
from django.http import HttpRequest, JsonResponse

from dashboard.right_of_way import right_of_way


class HttpHandler(ASGIHandler):
    def load_middleware(self, is_async: bool = False) -> None:
        super().load_middleware(is_async=False)

    def create_request(self, scope: Any, body_file: Any) -> Any:
        try:
            return super().create_request(scope, body_file)
        except ValueError:  # Such as a parameter of Content-Type in an unknown encoding.
            return None, JsonResponse({"detail": "The request's headers cannot be read."}, status=400)

    async def get_response_async(self, request: HttpRequest) -> Any:
        with right_of_way.taken() if _only_reads(request) else nullcontext():
            return await sync_to_async(self._respond)(request)

    def _respond(self, request: HttpRequest) -> Any:
        with connection.execute_wrapper(right_of_way.pacer()):
            return self.get_response(request)


def _only_reads(request: HttpRequest) -> bool:
    """One that writes would wait for the writer's lock, while the writer waits for it."""
    return request.method == "GET" or request.path_info.endswith("/fit/")
