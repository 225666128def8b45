"""Django's handler of HTTP, with a request's middleware and view in one call to a thread.

The stock one goes back to the event loop between any two of them, and waits each time behind the fleet's messages.
"""

from collections.abc import Mapping
from contextlib import ExitStack
from typing import Any

from asgiref.sync import sync_to_async
from django.core.handlers.asgi import ASGIHandler
from django.db import connection
from django.http import HttpRequest, HttpResponse, JsonResponse

from dashboard.right_of_way import right_of_way


class HttpHandler(ASGIHandler):
    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        with ExitStack() as way:
            if _only_reads(scope):
                way.enter_context(right_of_way.taken())

            async def send_and_make_way(message: Mapping[str, Any]) -> None:
                await send(message)
                if message["type"] == "http.response.body" and not message.get("more_body"):
                    way.close()

            await super().__call__(scope, receive, send_and_make_way)

    def load_middleware(self, is_async: bool = False) -> None:
        super().load_middleware(is_async=False)

    def create_request(self, scope: Any, body_file: Any) -> Any:
        try:
            return super().create_request(scope, body_file)
        except ValueError:  # Such as a parameter of Content-Type in an unknown encoding.
            return None, JsonResponse({"detail": "The request's headers cannot be read."}, status=400)

    async def get_response_async(self, request: HttpRequest) -> Any:
        return await sync_to_async(self._respond)(request)

    async def send_response(self, response: Any, send: Any) -> None:
        try:
            await super().send_response(response, send)
        finally:
            # A response is in a cycle with its view, and would keep megabytes until the next search for those.
            if isinstance(response, HttpResponse):
                response.content = b""
                vars(response).pop("data", None)

    def _respond(self, request: HttpRequest) -> Any:
        with connection.execute_wrapper(right_of_way.pacer()):
            return self.get_response(request)


def _only_reads(scope: dict[str, Any]) -> bool:
    """One that writes would wait for the writer's lock, while the writer waits for it."""
    return bool(scope["method"] == "GET" or scope["path"].endswith("/fit/"))
