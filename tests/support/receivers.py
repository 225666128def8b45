"""Receivers of alerts on free loopback ports."""

import json
import shutil
import subprocess
import threading
from contextlib import contextmanager
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import httpx
from aiosmtpd.controller import Controller

from tests.support.needs import require
from tests.support.servers import wait_for
from tests.support.services import free_port

HANG = "hang"


class Received(NamedTuple):
    path: str
    headers: dict
    body: bytes
    answer: object

    @property
    def json(self):
        return json.loads(self.body)


class Webhook:
    """Use it in `with`. It gives its `answers` in turn, then 200. One is a status, `(status, headers)` or `HANG`."""

    def __init__(self, *answers):
        self.answers, self.requests, self.reply = list(answers), [], b""
        self._closing = threading.Event()
        webhook = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                webhook._answer(self)

            do_GET = do_POST  # noqa: N815

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}/hook"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    @property
    def bodies(self):
        """Of the requests that it accepted."""
        return [request.json for request in self.requests if request.answer == 200]

    @property
    def heard(self):
        """Each accepted message as its status and its nodes, such as `firing edge-07`."""
        return [
            " ".join([body["status"], *(a["labels"]["node"] for a in body["alerts"])]).strip() for body in self.bodies
        ]

    def _answer(self, handler):
        body = handler.rfile.read(int(handler.headers.get("Content-Length", 0)))
        answer = self.answers.pop(0) if self.answers else 200
        self.requests.append(Received(handler.path, {k.lower(): v for k, v in handler.headers.items()}, body, answer))
        if answer == HANG:
            self._closing.wait()
            return
        status, headers = answer if isinstance(answer, tuple) else (answer, {})
        handler.send_response(status)
        for name, value in {"Content-Length": str(len(self.reply)), **headers}.items():
            handler.send_header(name, value)
        handler.end_headers()
        handler.wfile.write(self.reply)


class Mailbox:
    """An SMTP server. Use it in `with`. It gives its `answers` in turn, and then accepts."""

    def __init__(self, *answers, **options):
        self.answers, self.mails, self.recipients = list(answers), [], []
        self._controller = Controller(self, hostname="127.0.0.1", port=free_port(), ready_timeout=60, **options)
        self.port = self._controller.port
        self.url = f"smtp://127.0.0.1:{self.port}"

    def __enter__(self):
        self._controller.start()
        return self

    def __exit__(self, *_):
        self._controller.stop()

    async def handle_DATA(self, _server, _session, envelope):  # noqa: N802
        if self.answers:
            return self.answers.pop(0)
        self.recipients.append(envelope.rcpt_tos)
        self.mails.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"


class Alertmanager:
    def __init__(self, port):
        self.port, self.url = port, f"http://127.0.0.1:{port}"

    def alerts(self):
        """`None` while it does not answer."""
        try:
            return httpx.get(f"{self.url}/api/v2/alerts", trust_env=False).json()
        except httpx.TransportError:
            return None


@contextmanager
def running_alertmanager(folder, webhook_url, port=None):
    """It passes each alert, and its end, on to the webhook."""
    program = require(shutil.which("prometheus-alertmanager") or shutil.which("alertmanager"), "Alertmanager")
    route = {"receiver": "hook", "group_by": ["..."], "group_wait": "0s", "group_interval": "1s"}
    configuration = {"route": route, "receivers": [{"name": "hook", "webhook_configs": [{"url": webhook_url}]}]}
    (folder / "alertmanager.yml").write_text(json.dumps(configuration))
    port = port or free_port()
    arguments = [program, "--config.file=alertmanager.yml", "--storage.path=alertmanager"]
    arguments += [f"--web.listen-address=127.0.0.1:{port}", "--cluster.listen-address="]
    with subprocess.Popen(arguments, cwd=folder, stderr=subprocess.DEVNULL) as process:
        try:
            alertmanager = Alertmanager(port)
            wait_for(lambda: alertmanager.alerts() is not None, "Alertmanager")
            yield alertmanager
        finally:
            process.kill()
