"""A dashboard with all its processes, embedded or in production mode, and what they cost."""

import re
import signal
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import httpx

from benchmarks.process_cost import Cost, cost_with_children, peak_memory_bytes
from tests.support.servers import Server
from tests.support.services import Redis, running_postgresql

EMBEDDED = 0  # As a number of replicas.

_COMPLAINT = re.compile(r"^\S+Z (?:WARNING|ERROR|CRITICAL) .*", re.MULTILINE)


class Stack:
    """`webs[0]` runs commands on the store, also before `start`."""

    def __init__(self, folder: Path, replicas: int, kubeconfig: Path | None, closing: ExitStack) -> None:
        self.folder, self._kubeconfig, self._is_embedded = folder, kubeconfig, replicas == EMBEDDED
        self._services: dict[str, int] = {}
        self._http = closing.enter_context(httpx.Client(timeout=120, trust_env=False))
        variables = {} if self._is_embedded else self._start_stores(closing)
        arguments = ["--kubeconfig", kubeconfig] if kubeconfig and self._is_embedded else []
        self.webs = []
        for number in range(max(1, replicas)):
            (folder / f"web-{number}").mkdir()
            self.webs.append(Server(folder / f"web-{number}", *arguments, **variables))
            closing.callback(self.webs[-1].close)

    @property
    def urls(self) -> list[str]:
        return [web.url for web in self.webs]

    def token(self, role: str) -> str:
        return self.webs[0].token(role)

    def start(self) -> None:
        for web in self.webs:
            web.start()
        if not self._is_embedded:
            first = self.webs[0]
            # A pool's children would outlive a parent that is killed.
            self._services["worker"] = first.start_celery("worker", "--pool=threads", "--concurrency=4").popen.pid
            self._services["beat"] = first.start_celery("beat").popen.pid
            if self._kubeconfig:
                self._services["watcher"] = first.start_watcher(self._kubeconfig).popen.pid

    def kill_webs(self) -> None:
        for web in self.webs:
            web.stop(signal.SIGKILL)

    def restart_webs(self) -> None:
        for web in self.webs:
            web.start()

    def costs(self) -> dict[str, Cost]:
        """By process. CPU time counts from its start."""
        pids = {f"web-{number}": web.process.popen.pid for number, web in enumerate(self.webs)} | self._services
        return {name: cost_with_children(pid) for name, pid in pids.items()}

    def peak_bytes(self) -> int:
        """Of the largest web process."""
        return max(peak_memory_bytes(web.process.popen.pid) for web in self.webs)

    def get(self, path: str, **parameters: str | int) -> Any:
        """From the first replica's API. `path` may be the address of a next page."""
        url = path if path.startswith("http") else f"{self.urls[0]}/api/v1/{path}"
        headers = {"Authorization": f"Bearer {self.token('viewer')}"}
        return self._http.get(url, params=parameters or None, headers=headers).raise_for_status().json()

    def nodes(self, **filters: str) -> list[Any]:
        page = self.get("nodes/", limit=1000, **filters)
        nodes = page["results"]
        while page["next"]:
            page = self.get(page["next"])
            nodes += page["results"]
        return list(nodes)

    def complaints(self) -> list[str]:
        """The warnings and errors in the logs of all but agents."""
        ours = [process for web in self.webs for process in web.processes if "agent" not in process.popen.args]
        return [line for process in ours for line in _COMPLAINT.findall(process.output)]

    def _start_stores(self, closing: ExitStack) -> dict[str, str]:
        postgresql, redis = closing.enter_context(running_postgresql(is_durable=True)), Redis(self.folder)
        closing.callback(redis.stop)
        redis.start()
        self._services |= {"postgresql": postgresql.pid, "redis": redis.pid}
        return {"COREATLAS_DATABASE_URL": postgresql.new_database(), "COREATLAS_REDIS_URL": redis.url}


@contextmanager
def new_stack(replicas: int = EMBEDDED, kubeconfig: Path | None = None) -> Iterator[Stack]:
    """Not started yet, so that its store can be filled first."""
    with ExitStack() as closing:
        folder = closing.enter_context(tempfile.TemporaryDirectory(prefix="coreatlas-bench-"))
        yield Stack(Path(folder), replicas, kubeconfig, closing)
