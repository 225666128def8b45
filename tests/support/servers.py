"""Real `coreatlas` processes on free loopback ports."""

import os
import re
import signal
import subprocess
import sys
import time
from itertools import count

import httpx

from tests.support.needs import REPOSITORY

_NUMBERS = count()


def wait_for(condition, what="the condition", seconds=60, pause=0.05):
    """Poll until `condition()` is true, and return it. The deadline only ends a test that would hang."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(pause)
    return result


def clean_environment(**variables):
    ignored = ("COREATLAS_", "DJANGO_", "KUBERNETES_")
    return {**{k: v for k, v in os.environ.items() if not k.startswith(ignored)}, **variables}


def command(*arguments):
    """`celery` is a module of its own; everything else is a subcommand."""
    return [sys.executable, "-m", *["coreatlas"] * (arguments[0] != "celery"), *map(str, arguments)]


def run_command(*arguments, stdin="", **variables):
    return subprocess.run(
        command(*arguments),
        input=stdin,
        capture_output=True,
        text=True,
        env=clean_environment(**variables),
        timeout=120,
    )


class Process:
    def __init__(self, folder, arguments, variables):
        self._log = folder / f"{arguments[0]}-{next(_NUMBERS)}.log"
        with self._log.open("w") as log:
            self.popen = subprocess.Popen(
                command(*arguments), stdout=log, stderr=log, env=clean_environment(**variables)
            )

    @property
    def output(self):
        return self._log.read_text()

    def stop(self, how=signal.SIGTERM):
        self.popen.send_signal(how)
        try:
            return self.popen.wait(30)
        finally:
            self.popen.kill()


class Server:
    """`coreatlas serve` and the agents that stream to it. `variables` are `COREATLAS_*` settings."""

    def __init__(self, folder, *arguments, local_agent=False, **variables):
        self.folder = folder
        self.data_dir = folder / "data"
        self.variables = {"COREATLAS_DATA_DIR": str(self.data_dir), **variables}
        if "COREATLAS_REDIS_URL" in variables:
            self.variables.setdefault("COREATLAS_SECRET_KEY", "one key for all the replicas of a test")
        self.port = 0
        self.processes = []
        self._arguments = [*arguments, *([] if local_agent else ["--no-local-agent"])]
        self.tokens = {}

    def start(self):
        """Start, or start again on the same port and store. On loopback, `link` is then an unused sign-in link."""
        self.process = self.spawn("serve", "--port", self.port, *self._arguments)

        def greeting():
            assert self.process.popen.poll() is None, self.process.output
            return re.search(
                r"is at (http://\S+:(\d+))/.*(?:(http\S+signin#\S+)|login-link).*\n", self.process.output, re.S
            )

        match = wait_for(greeting, "the dashboard's address")
        self.url, self.port, self.link = match[1], int(match[2]), match[3]
        httpx.get(f"{self.url}/readyz", timeout=60, trust_env=False).raise_for_status()
        return self

    def stop(self, how=signal.SIGTERM):
        return self.process.stop(how)

    def close(self):
        for process in reversed(self.processes):
            process.stop(signal.SIGKILL)

    def run(self, *arguments, stdin=""):
        """Run a command on this server's store, and return what it printed."""
        result = run_command(*arguments, stdin=stdin, **self.variables)
        assert result.returncode == 0, result.stderr
        return result.stdout.strip()

    def token(self, role):
        if role not in self.tokens:
            self.tokens[role] = self.run("token", "create", f"{role}s", "--role", role)
        return self.tokens[role]

    def request(self, method, path, role, **options):
        headers = {"Authorization": f"Bearer {self.token(role)}"}
        return httpx.request(method, f"{self.url}/{path}", headers=headers, timeout=60, trust_env=False, **options)

    def get(self, path, as_role="viewer", **parameters):
        return self.request("GET", f"api/v1/{path}", as_role, params=parameters or None)

    def post(self, path, **body):
        return self.request("POST", f"api/v1/{path}", "viewer", json=body)

    def metrics(self):
        return self.request("GET", "metrics", "viewer").raise_for_status().text

    def create(self, path, **body):
        """As an admin. Returns what was created."""
        reply = self.request("POST", f"api/v1/{path}", "admin", json=body)
        assert reply.is_success, reply.text
        return reply.json()

    def node(self, name):
        """The node's document, or an empty dict while there is none."""
        reply = self.get(f"nodes/{name}/")
        return reply.json() if reply.status_code == 200 else {}

    def start_agent(self, root, name, url=None):
        arguments = ("agent", "--server", url or self.url, "--root", root, "--node", name)
        return self.spawn(*arguments, COREATLAS_TOKEN=self.token("agent"))

    def start_simulator(self, nodes):
        return self.spawn("simulate", "--server", self.url, "--nodes", nodes, COREATLAS_TOKEN=self.token("agent"))

    def start_watcher(self, kubeconfig):
        return self.spawn("watch-cluster", "--kubeconfig", kubeconfig)

    def start_celery(self, *arguments):
        return self.spawn("celery", "-A", "dashboard", *arguments, C_FORCE_ROOT="1")

    def shell(self, script):
        """Run Python on this server's store, through `manage.py`, and return what it printed."""
        arguments = [sys.executable, REPOSITORY / "manage.py", "shell", "--verbosity=0", "-c", script]
        environment = clean_environment(**self.variables)
        return subprocess.run(arguments, env=environment, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()

    def spawn(self, *arguments, **variables):
        self.processes.append(Process(self.folder, arguments, {**self.variables, **variables}))
        return self.processes[-1]
