"""The real agent's stream, with a count of what went over it."""

import socket
import struct
import time

from websockets.asyncio.client import ClientConnection

from cpumodel import wire
from nodeagent.stream import Dashboard, Stream

_TCP_BYTES = struct.Struct("120xQQ")  # `tcpi_bytes_acked` and `tcpi_bytes_received` in Linux's `tcp_info`.


class CountedStream(Stream):
    """`settled_at` is when the present connection had been welcomed, and the states made before it acknowledged."""

    def __init__(self, dashboard: Dashboard, node: str) -> None:
        super().__init__(dashboard, node, simulated=True)
        self.connections = 0
        self.settled_at: float | None = None
        self.sample_times: list[int] = []
        self._made_at: dict[int, float] = {}  # What is unacknowledged, by number.
        self._owed_states: set[int] | None = None
        self._socket: ClientConnection | None = None

    @property
    def waiting_since(self) -> float | None:
        """When the oldest unacknowledged message was made."""
        return next(iter(self._made_at.values()), None)

    @property
    def wire_bytes(self) -> int:
        """The TCP payload of the present connection, in both directions."""
        if self._socket is None or self._socket.transport.is_closing():
            return 0
        info = self._socket.transport.get_extra_info("socket").getsockopt(socket.SOL_TCP, socket.TCP_INFO, 256)
        return sum(_TCP_BYTES.unpack_from(info))

    def cut(self) -> None:
        self.settled_at = None
        if self._socket:
            self._socket.transport.abort()

    def _keep(self, message: wire.Numbered) -> None:
        super()._keep(message)
        self._made_at[message.number] = time.monotonic()
        if isinstance(message, wire.Usage):
            self.sample_times.append(message.at)

    async def _converse(self, socket: ClientConnection) -> None:
        self._socket = socket
        try:
            await super()._converse(socket)
        finally:
            self._socket = self._owed_states = self.settled_at = None

    def _welcomed(self, welcome: wire.Welcome) -> None:
        states = set(self._outbox.state_numbers)
        super()._welcomed(welcome)
        self.connections += 1
        self._owed_states = states
        self._note_acknowledged(states - set(self._outbox.state_numbers))

    def _obey(self, message: wire.FromDashboard) -> None:
        super()._obey(message)
        if isinstance(message, wire.Ack):
            self._note_acknowledged(set(message.numbers))

    def _note_acknowledged(self, numbers: set[int]) -> None:
        for number in numbers:
            self._made_at.pop(number, None)
        if self._owed_states is not None:
            self._owed_states -= numbers
            if not self._owed_states:
                self._owed_states, self.settled_at = None, time.monotonic()
