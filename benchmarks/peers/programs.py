"""Runs Debian's programs on free loopback ports."""

import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx

from tests.support.servers import wait_for
from tests.support.services import free_port


@dataclass(frozen=True)
class Program:
    pid: int
    port: int

    def get(self, path: str) -> httpx.Response:
        return httpx.get(f"http://127.0.0.1:{self.port}{path}", timeout=60, trust_env=False, verify=False)


def installed(program: str) -> str:
    path = shutil.which(program)
    if path is None:
        raise RuntimeError(f"{program} is missing: install Debian's prometheus and prometheus-node-exporter")
    return path


@contextmanager
def running(name: str, folder: Path, ready_path: str, *flags: str) -> Iterator[Program]:
    port, log = free_port(), folder / f"{name}.log"
    with log.open("w") as output:
        command = [installed(name), f"--web.listen-address=127.0.0.1:{port}", *flags]
        process = subprocess.Popen(command, stdout=output, stderr=output)
    program = Program(process.pid, port)

    def is_ready() -> bool:
        if process.poll() is not None:
            raise RuntimeError(f"{name} stopped: {log.read_text()[-2000:]}")
        with suppress(httpx.TransportError):
            return program.get(ready_path).is_success
        return False

    try:
        wait_for(is_ready, name)
        yield program
    finally:
        process.kill()
        process.wait()
