"""Runs an agent or a simulator until it is told to stop."""

import asyncio
import signal
from argparse import Namespace
from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from coreatlas.logs import start_agent_logging
from coreatlas.options import CommandError, ca_file_from, read_token
from nodeagent.stream import Dashboard, RefusedError
from nodeagent.trust import TrustError, read_authorities

T = TypeVar("T")


def dashboard_from(options: Namespace) -> Dashboard:
    token = _rereading(partial(read_token, options.token_file))
    ca_file = ca_file_from(options)
    if ca_file is None:
        return Dashboard(options.server, token)
    try:
        return Dashboard(options.server, token, trust=_rereading(partial(read_authorities, ca_file)))
    except TrustError as error:
        raise CommandError(str(error)) from error


def _rereading(read: Callable[[], T]) -> Callable[[], T]:
    value = read()

    def newest() -> T:
        nonlocal value
        with suppress(CommandError, TrustError):  # A file in mid-rotation is no reason to stop.
            value = read()
        return value

    return newest


def stream_until_stopped(job: Coroutine[Any, Any, None]) -> int:
    async def run() -> None:
        task = asyncio.create_task(job)
        for stop in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(stop, task.cancel)
        with suppress(asyncio.CancelledError):
            await task

    start_agent_logging()
    try:
        asyncio.run(run())
    except RefusedError as error:
        raise CommandError(str(error)) from error
    return 0
