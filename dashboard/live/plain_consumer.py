"""Channels' consumer, less what a browser's socket has no use for."""

from typing import Any

from channels.consumer import get_handler_name
from channels.generic.websocket import AsyncWebsocketConsumer


class PlainConsumer(AsyncWebsocketConsumer):  # type: ignore[misc]
    """With no channel layer attached, a message costs less than half, and Redis is not needed to connect."""

    channel_layer_alias = "none"

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            self.ended()

    async def dispatch(self, message: dict[str, Any]) -> None:
        # The stock method goes to a thread for each message, to tidy database connections that are not used here.
        await getattr(self, get_handler_name(message))(message)

    def ended(self) -> None:
        """Unlike `disconnect`, it is called also when the consumer is cancelled or fails."""
        raise NotImplementedError
