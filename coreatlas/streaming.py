"""Runs an agent or a simulator until it is told to stop."""

import asyncio
import logging
import signal
from argparse import Namespace
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

from coreatlas.options import CommandError, read_token
from nodeagent.stream import Dashboard, RefusedError


def dashboard_from(options: Namespace) -> Dashboard:
    token = read_token(options.token_file)

    def newest_token() -> str:
        nonlocal token
        with suppress(CommandError):  # A file in mid-rotation is no reason to stop.
            token = read_token(options.token_file)
        return token

    return Dashboard(options.server, newest_token)


def stream_until_stopped(job: Coroutine[Any, Any, None]) -> int:
    async def run() -> None:
        task = asyncio.create_task(job)
        for stop in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(stop, task.cancel)
        with suppress(asyncio.CancelledError):
            await task

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("nodeagent").setLevel(logging.INFO)
    try:
        asyncio.run(run())
    except RefusedError as error:
        raise CommandError(str(error)) from error
    return 0
