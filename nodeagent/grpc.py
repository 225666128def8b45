"""One gRPC call over a Unix socket. A full gRPC library would take a fifth of the agent's memory for this."""

import os
import socket
import time
from urllib.parse import unquote

from h2 import events
from h2.config import H2Configuration
from h2.connection import H2Connection
from h2.exceptions import H2Error

_TIMEOUT_SECONDS = 5
_PREFIX_BYTES = 5  # A compression flag and a length; all zero for an empty message.
_RESOURCE_EXHAUSTED = "8"
_RATE_LIMIT_PAUSES = (0.2, 0.5)
# The request's headers are constants.
_CONFIGURATION = H2Configuration(
    header_encoding="latin-1", validate_outbound_headers=False, normalize_outbound_headers=False
)


class CallError(OSError):
    def __init__(self, reason: str, status: str | None = None) -> None:
        super().__init__(0, reason)
        self.status = status


def call_unary(path: str, method: str, limit: int) -> bytes:
    """Send an empty request. The socket's rate limit is shared by all its clients, so a refusal is tried again."""
    for pause in _RATE_LIMIT_PAUSES:
        try:
            return _call(path, method, limit)
        except CallError as error:
            if error.status != _RESOURCE_EXHAUSTED:
                raise
        time.sleep(pause)
    return _call(path, method, limit)


def _call(path: str, method: str, limit: int) -> bytes:
    folder = os.open(os.path.dirname(path), os.O_RDONLY)
    try:
        with socket.socket(socket.AF_UNIX) as channel:
            channel.settimeout(_TIMEOUT_SECONDS)
            # A socket's address has room for only 107 characters.
            channel.connect(
                path if len(os.fsencode(path)) < 100 else f"/proc/self/fd/{folder}/{os.path.basename(path)}"
            )
            headers, body = _exchange(channel, method, limit)
    except H2Error as error:
        raise CallError(f"it does not speak HTTP/2: {error}") from error
    finally:
        os.close(folder)
    status = headers.get("grpc-status")
    if status != "0":
        raise CallError(f"gRPC status {status}: {unquote(headers.get('grpc-message', ''))[:200]}", status)
    if body[:1] != b"\0" or int.from_bytes(body[1:_PREFIX_BYTES]) != len(body) - _PREFIX_BYTES:
        raise CallError("its reply is compressed or cut short")
    return body[_PREFIX_BYTES:]


def _exchange(channel: socket.socket, method: str, limit: int) -> tuple[dict[str, str], bytes]:
    connection = H2Connection(_CONFIGURATION)
    connection.initiate_connection()
    request = {":method": "POST", ":scheme": "http", ":path": method, ":authority": "localhost"}
    connection.send_headers(1, {**request, "content-type": "application/grpc", "te": "trailers"}.items())
    connection.send_data(1, bytes(_PREFIX_BYTES), end_stream=True)
    headers: dict[str, str] = {}
    body, deadline = bytearray(), time.monotonic() + _TIMEOUT_SECONDS
    while len(body) <= limit and time.monotonic() < deadline:
        channel.sendall(connection.data_to_send())
        received = channel.recv(65536)
        if not received:
            raise CallError("it closed the connection")
        for event in connection.receive_data(received):
            if isinstance(event, events.ResponseReceived | events.TrailersReceived):
                headers |= {str(name): str(value) for name, value in event.headers}
            elif isinstance(event, events.DataReceived):
                body += event.data
                connection.acknowledge_received_data(event.flow_controlled_length, 1)
            elif isinstance(event, events.StreamEnded | events.StreamReset):
                return headers, bytes(body)
    raise CallError("its reply is too large or too slow")
