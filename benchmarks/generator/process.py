"""Runs a `Fleet` in a process of its own, so that it cannot slow what is timed through the interpreter's lock."""

import asyncio
import gc
import multiprocessing
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from typing import Any

from benchmarks.generator.fleet import Fleet, Tally
from coreatlas.open_files import raise_open_file_limit


class Generator:
    def __init__(self, pipe: Connection, pid: int) -> None:
        self._pipe, self.pid = pipe, pid

    def ask(self, method: str, *arguments: object) -> Any:
        """Calls that method of the `Fleet`."""
        self._pipe.send((method, arguments))
        return self._pipe.recv()

    def tally(self) -> Tally:
        return Tally(*self.ask("tally"))


@contextmanager
def running_generator(nodes: int, sample_seconds: float, has_pods: bool = True) -> Iterator[Generator]:
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_run, args=(theirs, nodes, sample_seconds, has_pods), daemon=True)
    process.start()
    theirs.close()
    try:
        yield Generator(ours, process.pid or 0)
    finally:
        process.kill()
        process.join()


def _run(pipe: Connection, nodes: int, sample_seconds: float, has_pods: bool) -> None:
    async def obey() -> None:
        fleet = Fleet(nodes, sample_seconds, has_pods)
        while True:
            method, arguments = await asyncio.to_thread(pipe.recv)
            pipe.send(await getattr(fleet, method)(*arguments))

    raise_open_file_limit()
    gc.set_threshold(100_000, 50, 10**6)  # A full collection of millions of objects would stall every agent.
    with suppress(EOFError):  # The benchmark has ended.
        asyncio.run(obey())
