"""How both WebSockets limit and refuse connections."""

import json
from collections import Counter
from collections.abc import Hashable
from http import HTTPStatus
from typing import Any

from dashboard import telemetry
from dashboard.write_health import write_health

CLOSE_TRY_LATER = 1013
_REASON_BYTES = 120
_SOCKETS_PER_NODE_TOKEN = 10  # One in use, and those that a bad network has left half open.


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
            await refuse(scope, receive, send, HTTPStatus.TOO_MANY_REQUESTS, f"Too many sockets are open for {whose}.")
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
            await refuse(scope, receive, send, HTTPStatus.SERVICE_UNAVAILABLE, problem)
        else:
            await inner(scope, receive, send)

    return application


def holder_key(holder: object) -> Hashable:
    return type(holder).__name__, getattr(holder, "pk", None), getattr(holder, "node", None)


def close_reason(text: str) -> str:
    """A close frame has little room."""
    return text.encode(errors="replace")[:_REASON_BYTES].decode(errors="ignore")


async def refuse(scope: dict[str, Any], receive: Any, send: Any, status: HTTPStatus, detail: str) -> None:
    """Ends a handshake for now. A plain refusal would be a 403, which an agent takes for a wrong token."""
    await receive()
    if "websocket.http.response" in (scope.get("extensions") or {}):
        headers = [(b"content-type", b"application/json"), (b"retry-after", b"5")]
        await send({"type": "websocket.http.response.start", "status": status.value, "headers": headers})
        await send({"type": "websocket.http.response.body", "body": json.dumps({"detail": detail}).encode()})
    else:
        await send({"type": "websocket.accept"})
        await send({"type": "websocket.close", "code": CLOSE_TRY_LATER, "reason": close_reason(detail)})
