"""Routes HTTP, the two WebSockets, and the start and end of the process."""

import asyncio
from typing import Any, cast

from channels.routing import ProtocolTypeRouter, URLRouter
from django.conf import settings
from django.urls import path, re_path

from cpumodel.wire import AGENT_PATH
from dashboard.accounts.models import READING_ROLES, Role
from dashboard.accounts.sockets import RequireRole
from dashboard.allowances import Allowances
from dashboard.garbage import collector
from dashboard.history.locks import process_name
from dashboard.ingest.consumer import AgentConsumer
from dashboard.ingest.limits import AgentLimits
from dashboard.ingest.writer import Writer
from dashboard.jobs.timer import JobTimer
from dashboard.live.consumer import LiveConsumer, SnapshotAllowance
from dashboard.live.hub import Hub
from dashboard.sockets import LimitSockets, while_writable
from dashboard.transport import with_limited_bodies


def build_application(http_application: Any) -> Any:
    replica, hub = process_name(), Hub()
    writer = Writer(replica, hub.publish)
    timer, relay, agent_limits = JobTimer(), None, AgentLimits()
    if settings.REDIS_URL:
        from dashboard.live.relay import Relay  # Without Redis, its client need not be loaded.

        relay = Relay(replica, hub, lambda: writer.peers)

    async def lifespan(scope: Any, receive: Any, send: Any) -> None:
        scope.setdefault("state", {})["roster"] = hub.roster  # The server hands this state to every request.
        await receive()
        await writer.start()
        timer.start()
        broadcasts = asyncio.create_task(hub.broadcast_forever())
        collections = asyncio.create_task(collector.collect_forever())
        if relay:
            relay.start()
        await send({"type": "lifespan.startup.complete"})
        await receive()
        await asyncio.gather(writer.stop(), asyncio.to_thread(timer.stop))
        broadcasts.cancel()
        collections.cancel()
        hub.broadcast()
        if relay:
            await relay.stop()
        await send({"type": "lifespan.shutdown.complete"})

    def agent(scope: Any, receive: Any, send: Any) -> Any:
        return AgentConsumer(writer, hub, agent_limits)(scope, receive, send)

    agents = LimitSockets(agent, "agent", settings.MAX_AGENTS, settings.MAX_AGENTS_PER_TOKEN)
    viewer = LiveConsumer.as_asgi(hub=hub, snapshots=Allowances(SnapshotAllowance))
    viewers = LimitSockets(viewer, "viewer", settings.MAX_VIEWERS, settings.MAX_VIEWERS_PER_USER)
    sockets: list[Any] = [
        path(AGENT_PATH, while_writable(RequireRole(agents, {Role.AGENT}))),
        path("ws/v1/live/", cast(Any, RequireRole(viewers, READING_ROLES))),
        re_path("", cast(Any, RequireRole(None, set()))),
    ]
    return ProtocolTypeRouter(
        {"http": with_limited_bodies(http_application), "websocket": URLRouter(sockets), "lifespan": lifespan}
    )
