"""Notices a dashboard that has gone without closing its socket."""

import asyncio

from websockets.asyncio.client import ClientConnection
from websockets.protocol import State

_PING_AFTER_SECONDS = 30.0  # The dashboard sends something every 20 s, but a proxy may keep that to itself.
_GIVE_UP_AFTER_SECONDS = 40.0


class HeardConnection(ClientConnection):
    """Any byte is a sign of life. A dashboard that is behind with reading cannot answer a ping, and is still there."""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self._heard_at = self.loop.time()
        self._check_later(_PING_AFTER_SECONDS)

    def data_received(self, data: bytes) -> None:
        self._heard_at = self.loop.time()
        super().data_received(data)

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def _check_later(self, seconds: float, has_pinged: bool = False) -> None:
        self._timer = self.loop.call_later(seconds, self._check, self._heard_at if has_pinged else None)

    def _check(self, heard_before_ping: float | None) -> None:
        left = self._heard_at + _PING_AFTER_SECONDS - self.loop.time()
        if self._heard_at == heard_before_ping:
            self.transport.abort()
        elif left > 0:
            self._check_later(left)
        else:
            if self.protocol.state is State.OPEN:
                self.protocol.send_ping(b"")
                self.send_data()
            self._check_later(_GIVE_UP_AFTER_SECONDS - _PING_AFTER_SECONDS, has_pinged=True)
