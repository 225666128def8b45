"""One node's WebSocket to the dashboard, with its buffer and reconnection."""

import asyncio
import logging
import random
import secrets
import ssl
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

import msgspec
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException

from cpumodel import __version__, wire
from cpumodel.addresses import is_loopback
from cpumodel.codec import to_msgpack
from cpumodel.report import ContainerCounters, NodeReport
from cpumodel.text import printable
from nodeagent.clock import StreamClock
from nodeagent.keepalive import HeardConnection
from nodeagent.outbox import Outbox
from nodeagent.trust import read_authorities, tls_problem

logger = logging.getLogger(__name__)

_LONGEST_PAUSE_SECONDS = 10.0
_WELCOME_SECONDS = 60.0


class RefusedError(Exception):
    """Trying again would not help, and the dashboard has never accepted this agent."""


@dataclass(frozen=True)
class Dashboard:
    """`url` is its http(s) address. The token and whom to trust are asked for at each connection: both rotate."""

    url: str
    token: Callable[[], str]
    is_direct: bool = False  # It is this process: no proxy, and no need to log that it is stopping.
    trust: Callable[[], ssl.SSLContext] = lambda: read_authorities(None)

    def connect(self) -> connect:
        return connect(
            f"ws{self.url.removeprefix('http').rstrip('/')}/{wire.AGENT_PATH}",
            additional_headers={"Authorization": f"Bearer {self.token()}"},
            user_agent_header=f"coreatlas-agent/{__version__}",
            ssl=self.trust() if self.url.startswith("https:") else None,
            compression=None,
            proxy=None if self.is_direct or is_loopback(self.url) else True,
            close_timeout=2,
            ping_interval=None,
            create_connection=HeardConnection,
        )


def pause_seconds(failures: int, rng: random.Random) -> float:
    """Exponential, with jitter so that a fleet does not come back all at once."""
    return min(_LONGEST_PAUSE_SECONDS, 0.5 * 2.0 ** min(failures, 8)) * rng.uniform(0.3, 1)


class Stream:
    """`rescan` is set whenever the dashboard wants the node read now; answer it with `report`."""

    def __init__(self, dashboard: Dashboard, node: str, simulated: bool = False) -> None:
        self.rescan = asyncio.Event()
        self.watched = asyncio.Event()
        self._dashboard = dashboard
        self._node = node
        self._simulated = simulated
        self._id = secrets.token_hex(8)
        self._clock = StreamClock()
        self._outbox = Outbox()
        self._number = 0
        self._digest = b""
        self._owes_answer = self._owes_state = self._ever_welcomed = False
        self._passing: dict[type, bytes] = {}  # The newest of each message that is not worth keeping.
        self._has_news = asyncio.Event()
        self._asked_pause_seconds = 0.0

    def report(self, report: NodeReport, is_as_before: bool = False) -> None:
        """Give the result of a scan. Only a change is sent, unless the dashboard asked."""
        if is_as_before and not (self._owes_state or self._owes_answer):
            return
        packed = cast(NodeReport, msgspec.Raw(to_msgpack(report)))  # Once, for both the digest and the message.
        digest = wire.report_digest(packed)
        if digest != self._digest or self._owes_state:
            self._keep(wire.State(self._number + 1, self._clock.now(), packed, digest))
        elif self._owes_answer:
            self._pass_on(wire.Unchanged(self._clock.now(), digest))
        self._digest = digest
        self._owes_answer = self._owes_state = False

    def usage(self, percent: bytes) -> None:
        self._keep(wire.Usage(self._number + 1, self._clock.now(), percent))

    def counters(self, containers: list[ContainerCounters]) -> None:
        self._keep(wire.Counters(self._number + 1, self._clock.now(), containers))

    def live(self, percent: bytes) -> None:
        self._pass_on(wire.Live(percent))

    async def run(self) -> None:
        """Stay connected until cancelled."""
        rng, failures, last_problem = random.Random(), 0, ""
        while True:
            began = time.monotonic()
            problem = await self._connect_once()
            if time.monotonic() - began > _LONGEST_PAUSE_SECONDS:
                failures, last_problem = 0, ""
            if problem != last_problem and not (self._simulated or self._dashboard.is_direct):
                logger.warning("no connection to %s (%s); trying again", self._dashboard.url, problem)
            pause = pause_seconds(failures, rng) + self._asked_pause_seconds * rng.uniform(1, 1.5)
            failures, last_problem, self._asked_pause_seconds = failures + 1, problem, 0.0
            await asyncio.sleep(pause)

    def _keep(self, message: wire.Numbered) -> None:
        self._number = message.number
        self._outbox.add(message)
        self._has_news.set()

    def _pass_on(self, message: wire.Live | wire.Unchanged) -> None:
        self._passing[type(message)] = wire.encode(message)
        self._has_news.set()

    async def _connect_once(self) -> str:
        """Returns why the connection ended."""
        try:
            async with self._dashboard.connect() as socket:
                await self._converse(socket)
        except InvalidStatus as error:
            status = error.response.status_code
            if status in (401, 403) and not self._ever_welcomed:
                raise RefusedError(
                    f"{self._dashboard.url} refused the connection (HTTP {status}): "
                    "check the address, and that the token is valid and has the role agent; "
                    "for a pod's token, the dashboard's log has the reason"
                ) from error
            return f"HTTP {status}"
        except ConnectionClosed as error:
            if error.rcvd and error.rcvd.code == wire.CLOSE_FORBIDDEN and not self._ever_welcomed:
                reason = printable(error.rcvd.reason)
                raise RefusedError(f"{self._dashboard.url} refused the node {self._node}: {reason}") from error
            return str(error)
        except (OSError, WebSocketException, wire.WireError) as error:
            if (problem := tls_problem(error)) and not self._ever_welcomed:
                raise RefusedError(f"cannot stream to {self._dashboard.url}: {problem}") from error
            return problem or str(error) or type(error).__name__
        finally:
            self.watched.clear()
        return "the dashboard closed it"

    async def _converse(self, socket: ClientConnection) -> None:
        hello = wire.Hello(wire.PROTOCOL_VERSION, self._node, self._id, self._clock.now(), __version__, self._simulated)
        await socket.send(wire.encode(hello))
        async with asyncio.timeout(_WELCOME_SECONDS):
            while not isinstance(answer := await _receive(socket), wire.Welcome):
                self._obey(answer)
        self._welcomed(answer)
        sender = asyncio.create_task(self._send_forever(socket))
        try:
            while True:
                self._obey(await _receive(socket))
        finally:
            sender.cancel()
            await asyncio.gather(sender, return_exceptions=True)

    def _welcomed(self, welcome: wire.Welcome) -> None:
        if not self._simulated:
            logger.info("streaming %s to %s", self._node, self._dashboard.url)
        self._ever_welcomed = True
        self._passing.clear()
        states = self._outbox.state_numbers
        if welcome.digest == self._digest and len(states) == 1:
            self._outbox.acknowledge(states)
        self._obey(wire.Rescan(send_state=welcome.digest != self._digest and not states))

    def _obey(self, message: wire.FromDashboard) -> None:
        match message:
            case wire.Ack():
                self._outbox.acknowledge(message.numbers)
            case wire.Watch(live=True):
                self.watched.set()
            case wire.Watch():
                self.watched.clear()
            case wire.Rescan():
                self._owes_answer = True
                self._owes_state |= message.send_state
                self.rescan.set()
            case wire.Busy():
                self._asked_pause_seconds = message.retry_seconds

    async def _send_forever(self, socket: ClientConnection) -> None:
        sent = 0
        while True:
            self._has_news.clear()
            passing, self._passing = self._passing, {}
            for number, frame in self._outbox.after(sent):
                await socket.send(frame)
                sent = number
            for frame in passing.values():
                await socket.send(frame)
            await self._has_news.wait()


async def _receive(socket: ClientConnection) -> wire.FromDashboard:
    return wire.decode_from_dashboard(await socket.recv(decode=False))
