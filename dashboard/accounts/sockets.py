"""Roles on WebSockets, for as long as they are open."""

import asyncio
from collections.abc import Collection
from contextlib import suppress
from http import HTTPStatus
from typing import Any

from django.db import Error

from dashboard.accounts.handshake import Doorkeeper
from dashboard.accounts.revocation import Watch, credential_of
from dashboard.shortcut import Shortcut, shortcut_in
from dashboard.signin.holders import TryLaterError
from dashboard.sockets import refuse

CLOSE_CREDENTIAL_ENDED = 4401


class RequireRole:
    """Refuses the handshake unless a token, or the session's user, has one of the roles."""

    def __init__(self, inner: Any, roles: Collection[str]) -> None:
        self._inner = inner
        self._roles = roles
        self._doorkeeper = Doorkeeper()
        self.watch = Watch()

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        try:
            holder, session_key = await self._doorkeeper.identify(scope)
        except (Error, TryLaterError):
            detail = "The credentials cannot be checked now. Try again later."
            await refuse(scope, receive, send, HTTPStatus.SERVICE_UNAVAILABLE, detail)
            return
        if getattr(holder, "role", None) not in self._roles:
            await receive()
            await send({"type": "websocket.close"})
            return
        socket = _Socket(receive, send, shortcut_in(scope))
        with self.watch.over(credential_of(holder, session_key), socket.end):
            await self._inner({**scope, "holder": holder}, socket.receive, socket.send)


class _Socket:
    """Once it is ended nothing passes either way, even if the peer ignores the close."""

    def __init__(self, receive: Any, send: Any, shortcut: Shortcut) -> None:
        self._receive, self._send, self._shortcut = receive, send, shortcut
        self._closing: asyncio.Task[None] | None = None

    def end(self) -> None:
        self._shortcut.is_closed = True
        self._closing = self._closing or asyncio.create_task(self._close())

    async def receive(self) -> Any:
        while True:
            message = await self._receive()
            if self._closing is None or message["type"] != "websocket.receive":
                return message

    async def send(self, message: Any) -> None:
        if self._closing is None:
            await self._send(message)

    async def _close(self) -> None:
        reason = "the credential has ended, or its rights have changed"
        with suppress(OSError, RuntimeError):  # It was closing anyway.
            await self._send({"type": "websocket.close", "code": CLOSE_CREDENTIAL_ENDED, "reason": reason})
