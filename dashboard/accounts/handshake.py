"""Finds out who is opening a WebSocket."""

import asyncio
from types import SimpleNamespace
from typing import Any

from channels.db import database_sync_to_async
from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.sessions.backends.db import SessionStore
from django.http import parse_cookie

from dashboard.accounts.credentials import bearer_secret, issued_token
from dashboard.accounts.models import Token
from dashboard.signin.agents import agent_for_socket

_FRESH_SECONDS = 1


class Doorkeeper:
    """A fleet that connects at once on one token shares one query a second."""

    def __init__(self) -> None:
        self._lookups: dict[str, asyncio.Task[Token | None]] = {}

    async def identify(self, scope: dict[str, Any]) -> tuple[object, str | None]:
        """The user or token, if any, and a user's session key. What cannot be checked now raises an error."""
        headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
        origin, host = headers.get("origin"), headers.get("host")
        # Browsers send cookies along with any site's WebSocket; only the origin tells whose page it is.
        if origin is not None and origin not in (f"http://{host}", f"https://{host}", settings.PUBLIC_ORIGIN):
            return None, None
        if (secret := bearer_secret(headers.get("authorization", ""))) is not None:
            address = scope["client"][0] if scope.get("client") else None
            return await agent_for_socket(secret, address) or await self._token(secret), None
        key = parse_cookie(headers.get("cookie", "")).get(settings.SESSION_COOKIE_NAME, "")
        if not (origin and key.isalnum()):
            return None, None
        user, key = await database_sync_to_async(_signed_in)(key)
        return user, key

    async def _token(self, secret: str) -> Token | None:
        if secret not in self._lookups:
            self._lookups[secret] = asyncio.create_task(database_sync_to_async(issued_token)(secret))
            self._lookups[secret].add_done_callback(lambda lookup: self._forget_soon(secret, lookup))
        token = await asyncio.shield(self._lookups[secret])  # One client that gives up must not fail the others.
        return None if token is None or token.is_expired else token

    def _forget_soon(self, secret: str, lookup: asyncio.Task[Token | None]) -> None:
        lookup.get_loop().call_later(_FRESH_SECONDS, self._lookups.pop, secret)


def _signed_in(key: str) -> tuple[object, str | None]:
    request: Any = SimpleNamespace(session=SessionStore(key))
    return get_user(request), request.session.session_key
