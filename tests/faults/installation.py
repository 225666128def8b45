"""The services of docker-compose.yml, as processes on loopback."""

import secrets
import signal

import httpx
import yaml

from tests.support.needs import REPOSITORY
from tests.support.servers import Process, run_command, wait_for
from tests.support.services import free_port

_COMPOSE = yaml.safe_load((REPOSITORY / "docker-compose.yml").read_text())["services"]


class Service:
    """`swaps` replaces the words of its command that only make sense in a container."""

    def __init__(self, name, folder, variables, swaps=None, first_words=None):
        words = [str((swaps or {}).get(word, word)) for word in _COMPOSE[name]["command"]]
        assert set(swaps or ()) <= set(_COMPOSE[name]["command"]), f"the command of {name} has changed"
        self.name, self.starts = name, []
        self._folder, self._first_words = folder, first_words
        self._arguments = words[1:] if words[0] == "coreatlas" else words
        self.variables = {"COREATLAS_DATA_DIR": str(folder / "data"), **variables}
        folder.mkdir()

    @property
    def process(self):
        return self.starts[-1]

    @property
    def is_running(self):
        return self.process.popen.poll() is None

    def start(self):
        self.starts.append(Process(self._folder, self._arguments, self.variables))

    def wait_until_up(self):
        def is_up():
            assert self.is_running, self.process.output
            return self._is_up()

        wait_for(is_up, f"{self.name} to come up", seconds=180)

    def kill(self):
        self.process.stop(signal.SIGKILL)

    def stop_cleanly(self):
        self.process.popen.terminate()
        assert self.process.popen.wait(180) == 0, self.process.output

    def _is_up(self):
        return self._first_words is None or self._first_words in self.process.output


class Web(Service):
    def __init__(self, folder, variables):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        super().__init__("web", folder, variables, {"0.0.0.0": "127.0.0.1", "8000": self.port})

    def probe(self, path):
        """The status, or `None` without an answer."""
        try:
            return httpx.get(f"{self.url}/{path}", timeout=30, trust_env=False).status_code
        except httpx.TransportError:
            return None

    def _is_up(self):
        return self.probe("readyz") == 200


class Installation:
    """With `variables` that name no store, it is the embedded one: a single `serve`."""

    def __init__(self, folder, variables, replicas):
        self.agent_token = secrets.token_hex(16)
        self.folder = folder
        self.variables = {
            "COREATLAS_SECRET_KEY": secrets.token_hex(32),
            "COREATLAS_AGENT_TOKEN": self.agent_token,
            "COREATLAS_SETTLE_SECONDS": "0",
            "COREATLAS_NO_LOCAL_AGENT": "1",
            "C_FORCE_ROOT": "1",
            **variables,
        }
        self.webs = [Web(folder / f"web-{number}", self.variables) for number in range(replicas)]
        self.services = list(self.webs)
        self.token = None

    def add(self, name, swaps=None, first_words=None, **variables):
        folder = self.folder / f"{name}-{len(self.services)}"
        self.services.append(Service(name, folder, self.variables | variables, swaps, first_words))
        self.services[-1].start()
        return self.services[-1]

    def start(self):
        """The replicas start together on an empty store."""
        for web in self.webs:
            web.start()
        self.wait_until_ready()
        created = run_command("token", "create", "tester", "--role", "admin", **self.webs[0].variables)
        assert created.returncode == 0, created.stderr
        self.token = created.stdout.strip()

    def wait_until_ready(self):
        for web in self.webs:
            web.wait_until_up()

    def request(self, method, path, web=None, **options):
        url = path if path.startswith("http") else f"{(web or self.webs[0]).url}/api/v1/{path}"
        headers = {"Authorization": f"Bearer {self.token}"}
        return httpx.request(method, url, headers=headers, timeout=60, trust_env=False, **options)

    def all(self, path, web=None, **parameters):
        page = self.request("GET", path, web, params=parameters or None).raise_for_status().json()
        return page["results"] + (self.all(page["next"]) if page["next"] else [])

    def close(self):
        for service in self.services:
            for process in service.starts:
                process.stop(signal.SIGKILL)
