"""Serves under a path prefix. A request may come with it or without, and the rest of the dashboard never sees it."""

from typing import Any

from django.conf import settings
from django.urls import is_valid_path

Headers = list[tuple[bytes, bytes]]


def under_prefix(application: Any, prefix: str) -> Any:
    async def serve(scope: dict[str, Any], receive: Any, send: Any) -> None:
        async def send_outward(message: dict[str, Any]) -> None:
            if message["type"] == "http.response.start":
                message = {**message, "headers": _redirecting_under(prefix, message["headers"])}
            await send(message)

        if "path" in scope:
            scope = {**scope, "path": inner_path(scope["path"], prefix), "headers": _own_cookies_last(scope["headers"])}
        await application(scope, receive, send_outward)

    return serve if prefix else application


def inner_path(path: str, prefix: str) -> str:
    if not f"{path}/".startswith(f"{prefix}/"):
        return path
    rest = path.removeprefix(prefix)
    # With a prefix such as /api, a path that has lost it already may still begin like it.
    return path if _is_served(path) and not _is_served(rest) else rest or "/"


def _is_served(path: str) -> bool:
    return path.startswith((settings.STATIC_URL, "/ws/v1/")) or bool(is_valid_path(path))


def _redirecting_under(prefix: str, headers: Headers) -> Headers:
    def outward(location: bytes) -> bytes:
        is_own = location.startswith(b"/") and not location.startswith(b"//")
        path, mark, query = location.decode("latin-1").partition("?")
        return f"{prefix}{inner_path(path, prefix)}{mark}{query}".encode("latin-1") if is_own else location

    return [(name, outward(value) if name.lower() == b"location" else value) for name, value in headers]


def _own_cookies_last(headers: Headers) -> Headers:
    """Of two cookies with one name, browsers send the one for the longer path first, and Django keeps the last.

    The other is left from before the prefix was set, or belongs to a dashboard at the root of the same host.
    """
    cookies = [cookie for name, value in headers if name == b"cookie" for cookie in value.split(b"; ")]
    return [*(header for header in headers if header[0] != b"cookie"), (b"cookie", b"; ".join(reversed(cookies)))]
