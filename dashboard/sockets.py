"""What both WebSockets need."""

import json
from collections import Counter
from collections.abc import Hashable
from http import HTTPStatus
from typing import Any

from channels.consumer import get_handler_name
from channels.generic.websocket import AsyncWebsocketConsumer

from dashboard import telemetry
from dashboard.outages import write_health

CLOSE_TRY_LATER = 1013
_REASON_BYTES = 120
_SOCKETS_PER_NODE_TOKEN = 10  # One in use, and those that a bad network has left half open.


class PlainConsumer(AsyncWebsocketConsumer):  # type: ignore[misc]
    """With no channel layer attached, a message costs less than half, and Redis is not needed to connect."""

    channel_layer_alias = "none"
    _close_code: int | None = None

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            self.ended(self._close_code)

    async def dispatch(self, message: dict[str, Any]) -> None:
        # The stock method goes to a thread for each message, to tidy database connections that are not used here.
        await getattr(self, get_handler_name(message))(message)

    async def disconnect(self, code: int) -> None:
        self._close_code = code

    def ended(self, code: int | None) -> None:
        """Unlike `disconnect`, it is called also when the consumer is cancelled or fails."""
        raise NotImplementedError


class LimitSockets:
    """Refuses the handshake past a number of sockets, in all or for one user or token."""

    def __init__(self, inner: Any, kind: str, most: int, most_per_holder: int) -> None:
        self._inner, self._kind = inner, kind
        self._most, self._most_per_holder = most, most_per_holder
        self._open: Counter[Hashable] = Counter()
        self._total = 0

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        key = holder_key(scope["holder"])
        own_limit = _SOCKETS_PER_NODE_TOKEN if getattr(scope["holder"], "node", None) else self._most_per_holder
        if self._open[key] >= own_limit or self._total >= self._most:
            telemetry.LIMITED.labels(self._kind).inc()
            whose = "this user or token" if self._open[key] >= own_limit else "the dashboard"
            await _refuse(receive, send, HTTPStatus.TOO_MANY_REQUESTS, f"Too many sockets are open for {whose}.")
            return
        self._count(key, 1)
        try:
            await self._inner(scope, receive, send)
        finally:
            self._count(key, -1)

    def _count(self, key: Hashable, change: int) -> None:
        self._open[key] += change
        self._total += change
        telemetry.CONNECTIONS.labels(self._kind).set(self._total)
        if not self._open[key]:
            del self._open[key]


def while_writable(inner: Any) -> Any:
    """Sends agents away before their tokens are looked up, so that they cost a failing store nothing."""

    async def application(scope: dict[str, Any], receive: Any, send: Any) -> None:
        if problem := write_health.problem:
            await _refuse(receive, send, HTTPStatus.SERVICE_UNAVAILABLE, problem)
        else:
            await inner(scope, receive, send)

    return application


def holder_key(holder: object) -> Hashable:
    return type(holder).__name__, getattr(holder, "pk", None), getattr(holder, "node", None)


def close_reason(text: str) -> str:
    """A close frame has little room."""
    return text.encode(errors="replace")[:_REASON_BYTES].decode(errors="ignore")


async def _refuse(receive: Any, send: Any, status: HTTPStatus, detail: str) -> None:
    """Never with 403, which an agent takes for a wrong token."""
    await receive()
    headers = [(b"content-type", b"application/json")]
    await send({"type": "websocket.http.response.start", "status": status.value, "headers": headers})
    await send({"type": "websocket.http.response.body", "body": json.dumps({"detail": detail}).encode()})
