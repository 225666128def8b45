"""Credentials, roles and origins on WebSockets."""

from collections.abc import Collection
from typing import Any

from channels.db import database_sync_to_async
from django.conf import settings

from dashboard.accounts.credentials import token_in


class RequireRole:
    """Refuses the handshake unless a token, or the session's user, has one of the roles."""

    def __init__(self, inner: Any, roles: Collection[str]) -> None:
        self._inner = inner
        self._roles = roles

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        holder = await _holder(scope)
        if getattr(holder, "role", None) in self._roles:
            await self._inner({**scope, "holder": holder}, receive, send)
        else:
            await receive()
            await send({"type": "websocket.close"})


async def _holder(scope: dict[str, Any]) -> object:
    headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
    origin, host = headers.get("origin"), headers.get("host")
    # Browsers send cookies along with any site's WebSocket; only the origin tells whose page it is.
    if origin is not None and origin not in (f"http://{host}", f"https://{host}", settings.PUBLIC_ORIGIN):
        return None
    if headers.get("authorization", "").lower().startswith("bearer"):
        return await database_sync_to_async(token_in)(headers["authorization"])
    return scope.get("user") if origin else None
