"""Agents that keep a ledger of all that they hand to their stream, and a browser that keeps what it was shown."""

import asyncio
import json
import random
from contextlib import suppress
from itertools import count

from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException

from cpumodel import wire
from cpumodel.report import ContainerCounters, CpuCounters
from nodeagent.stream import Stream
from tests.support.stories import report

UPF = "telco/upf/app"
_STEP_SECONDS = 2
_STEPS_PER_COUNTERS = 5


class LedgerAgent(Stream):
    """Its node starts a new pod now and then. It drifts until the alert is delivered, heals, and so on."""

    def __init__(self, dashboard, name, seed, webhook):
        super().__init__(dashboard, name)
        self.name, self.ledger = name, []
        self.drifts = 0
        self.is_winding_down = self.is_done = False
        self._rng, self._webhook = random.Random(f"{seed} {name}"), webhook
        self._is_drifted, self._jobs = False, 0

    def sent(self, kind):
        return [message for message in self.ledger if isinstance(message, kind)]

    def alerts(self, status):
        """The starts of its node's alerts that were delivered with that status. One may be delivered twice."""
        alerts = [alert for body in self._webhook.bodies for alert in body["alerts"] if alert["status"] == status]
        return {
            a["startsAt"] for a in alerts if (a["labels"]["node"], a["labels"]["code"]) == (self.name, "cpuset-drift")
        }

    @property
    def has_heard_every_alert(self):
        return not self._is_drifted and len(self.alerts("resolved")) >= self.drifts

    async def live_its_life(self):
        await asyncio.gather(self.run(), self._answer_forever(), self._act())

    def _keep(self, message):
        self.ledger.append(wire.decode_from_agent(wire.encode(message)))  # A state's report comes packed.
        super()._keep(message)

    def _scan(self):
        pinned = {UPF: "1,9", f"batch/job-{self._jobs}/app": "2,10"}
        self.report(report(pinned, enforced={UPF: "1"} if self._is_drifted else {}))

    async def _answer_forever(self):
        while await self.rescan.wait():
            self.rescan.clear()
            self._scan()

    async def _act(self):
        for step in count():
            if self.is_done:
                break
            if self._is_drifted:
                self._is_drifted = len(self.alerts("firing")) < self.drifts
            elif self.has_heard_every_alert and not self.is_winding_down:
                self._is_drifted, self.drifts = True, self.drifts + 1
            if not self.is_winding_down:
                self._jobs += self._rng.random() < 0.6
            self._scan()
            self.usage(bytes(self._rng.randrange(101) for _ in range(16)))
            if step % _STEPS_PER_COUNTERS == 0:
                self.counters([ContainerCounters("0123456789abc", CpuCounters(step, None, None, None))])
            await asyncio.sleep(_STEP_SECONDS * self._rng.uniform(0.8, 1.2))
        while True:  # It adds nothing more to its ledger, but must not fall silent while it is judged.
            self._obey(wire.Rescan())
            await asyncio.sleep(_STEP_SECONDS)

    @property
    def last_sample(self):
        return self.sent(wire.Usage)[-1]


class Browser:
    """Follows the fleet on one replica. Like the page, it reconnects only when its socket closes."""

    def __init__(self, url, token):
        self.nodes, self.usage = {}, {}
        self._url, self._headers = f"ws{url.removeprefix('http')}/ws/v1/live/", {"Authorization": f"Bearer {token}"}

    async def follow(self):
        while True:
            with suppress(OSError, WebSocketException):
                async with connect(self._url, additional_headers=self._headers, proxy=None, close_timeout=1) as socket:
                    await socket.send('{"subscribe": "fleet"}')
                    async for text in socket:
                        self._show(json.loads(text))
            await asyncio.sleep(0.5)

    def _show(self, frame):
        if frame["type"] == "fleet":
            self.nodes = ({} if frame["snapshot"] else self.nodes) | {node["name"]: node for node in frame["nodes"]}
            self.usage = self.usage | frame["usage"]
