"""Limits that neither uvicorn nor Django has."""

import json
from typing import Any

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import Frame
from websockets.http11 import Request

from cpumodel.wire import AGENT_PATH

_UNREAD_PONGS = 100
_FRAGMENTS = 10_000
_VIEWER_MESSAGE_BYTES = 64 * 1024
_BODY_MIB = 4


class GuardedWebSocket(WebSocketsSansIOProtocol):
    """uvicorn's WebSocket, with guards against a peer that does not read, or never finishes a message."""

    _unread_pongs = 0

    def handle_connect(self, event: Request) -> None:
        """Only agents send large messages. A viewer could make each of its sockets hold one."""
        if not event.path.partition("?")[0].endswith(AGENT_PATH):
            self.conn.max_message_size = _VIEWER_MESSAGE_BYTES
        super().handle_connect(event)

    def handle_cont(self, event: Frame) -> None:
        """Empty fragments take memory, but never reach the limit on size."""
        if len(self.frames) < _FRAGMENTS:
            super().handle_cont(event)
        else:
            self.transport.abort()

    def handle_ping(self) -> None:
        """Pongs are written past the flow control, so they could pile up without end."""
        self._unread_pongs = 0 if self.writable.is_set() else self._unread_pongs + 1
        if self._unread_pongs > _UNREAD_PONGS:
            self.transport.abort()
        elif not self.transport.is_closing():
            super().handle_ping()

    def keepalive_timeout(self) -> None:
        """An orderly close would wait for ever for the peer to take what is buffered."""
        super().keepalive_timeout()
        if self.transport.get_write_buffer_size():
            self.transport.abort()


def with_limited_bodies(inner: Any) -> Any:
    """Django copies a request's whole body to a file before it looks at the credentials."""

    async def application(scope: dict[str, Any], receive: Any, send: Any) -> None:
        received = 0

        async def receive_within_limit() -> Any:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received <= _BODY_MIB * 2**20:
                return message
            body = json.dumps({"detail": f"The body is larger than the limit of {_BODY_MIB} MiB."}).encode()
            headers = [(b"content-type", b"application/json")]
            await send({"type": "http.response.start", "status": 413, "headers": headers})
            await send({"type": "http.response.body", "body": body})
            return {"type": "http.disconnect"}

        await inner(scope, receive_within_limit, send)

    return application
