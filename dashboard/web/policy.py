"""The content security policy. A page may load the dashboard's own files and talk to the dashboard, and no more."""

from collections.abc import Awaitable, Callable

from django.http import HttpRequest, HttpResponseBase
from django.utils.decorators import async_only_middleware

Handler = Callable[[HttpRequest], Awaitable[HttpResponseBase]]

POLICY = "; ".join(
    [
        "default-src 'none'",
        "script-src 'self'",
        "style-src 'self'",
        "img-src 'self' data:",  # Swagger UI's style sheet holds its icons.
        "connect-src 'self'",
        "base-uri 'self'",
        "form-action 'self'",
        "frame-ancestors 'none'",
    ]
)


@async_only_middleware
def content_policy(get_response: Handler) -> Handler:
    async def respond(request: HttpRequest) -> HttpResponseBase:
        response = await get_response(request)
        response["Content-Security-Policy"] = POLICY
        # No data may stay on a disk after signing out. Static files have a header of their own.
        response.setdefault("Cache-Control", "no-store")
        return response

    return respond
