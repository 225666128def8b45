"""Routes HTTP, the two WebSockets, and the start and end of the process."""

import asyncio
from typing import Any

from channels.auth import AuthMiddlewareStack
from channels.routing import ProtocolTypeRouter, URLRouter
from django.urls import path, re_path

from cpumodel.wire import AGENT_PATH
from dashboard.accounts.models import READING_ROLES, Role
from dashboard.accounts.sockets import RequireRole
from dashboard.ingest.consumer import AgentConsumer
from dashboard.ingest.writer import Writer
from dashboard.jobs.timer import JobTimer
from dashboard.live.consumer import LiveConsumer
from dashboard.live.hub import Hub


def build_application(http_application: Any) -> Any:
    hub = Hub()
    writer = Writer(hub.publish)
    timer = JobTimer()

    async def lifespan(_scope: Any, receive: Any, send: Any) -> None:
        await receive()
        writer.start()
        timer.start()
        broadcasts = asyncio.create_task(hub.broadcast_forever())
        await send({"type": "lifespan.startup.complete"})
        await receive()
        broadcasts.cancel()
        await asyncio.to_thread(writer.stop)
        await asyncio.to_thread(timer.stop)
        await send({"type": "lifespan.shutdown.complete"})

    agents: Any = RequireRole(AgentConsumer.as_asgi(writer=writer, hub=hub), {Role.AGENT})
    viewers = AuthMiddlewareStack(RequireRole(LiveConsumer.as_asgi(hub=hub), READING_ROLES))
    nobody: Any = RequireRole(None, set())
    sockets = URLRouter([path(AGENT_PATH, agents), path("ws/v1/live/", viewers), re_path("", nobody)])
    return ProtocolTypeRouter({"http": http_application, "websocket": sockets, "lifespan": lifespan})
