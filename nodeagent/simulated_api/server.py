"""Discovery, paged lists and watches over HTTP. It is on loopback, read-only, and asks for no credentials."""

import json
import re
import secrets
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl

import msgspec

from cpumodel.kinds.base import Kind
from cpumodel.objects import KINDS
from cpumodel.simulation.scene import RawObject
from nodeagent.simulated_api.catalog import Catalog, GoneError

_PATH = re.compile(r"/(?:api|apis/([^/]+))/([^/]+)(?:/namespaces/([^/]+))?(?:/([^/]+))?")
_LONGEST_WATCH_SECONDS = 300
_UNFINISHED_LISTS = 32


class ApiServer(ThreadingHTTPServer):
    request_queue_size = 64  # A watcher opens a connection per kind at once.

    def __init__(self, catalog: Catalog, port: int) -> None:
        super().__init__(("127.0.0.1", port), Handler)
        self.catalog = catalog
        self.unfinished: dict[str, tuple[int, list[RawObject]]] = {}  # By `continue` token.

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.server_port}"

    def kubeconfig(self) -> str:
        name = "coreatlas-simulator"
        clusters = [{"name": name, "cluster": {"server": self.url}}]
        contexts = [{"name": name, "context": {"cluster": name}}]
        config = {"apiVersion": "v1", "kind": "Config", "clusters": clusters, "contexts": contexts}
        return json.dumps({**config, "current-context": name}, indent=2) + "\n"

    def is_own_kubeconfig(self, content: bytes) -> bool:
        """Whatever its port."""
        return re.sub(rb"http://127\.0\.0\.1:[0-9]+", self.url.encode(), content) == self.kubeconfig().encode()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    server: ApiServer

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def do_GET(self) -> None:
        path, _, query_text = self.path.partition("?")
        match, query = _PATH.fullmatch(path), dict(parse_qsl(query_text))
        group, version, namespace, plural = match.groups("") if match else ("", "", "", "")
        kinds = {kind.plural: kind for kind in KINDS if (kind.group, kind.versions[0]) == (group, version)}
        terms = [term.partition("=") for term in query.get("fieldSelector", "").split(",") if term]
        wanted = {field: value for field, _, value in terms} | ({"metadata.namespace": namespace} if namespace else {})
        try:
            if kinds and not plural:
                resources = [{"name": kind.plural, "kind": kind.name} for kind in kinds.values()]
                self.answer(200, {"kind": "APIResourceList", "resources": resources})
            elif plural not in kinds:
                self.answer(404, _status(404))
            elif query.get("watch") in ("true", "1"):
                self._watch(kinds[plural], wanted, query)
            else:
                self._list(kinds[plural], wanted, query)
        except GoneError:
            self.answer(410, _status(410))
        except ValueError:
            self.answer(400, _status(400))

    def answer(self, status: int, body: RawObject) -> None:
        content = msgspec.json.encode(body)
        self._start(status, "Content-Length", str(len(content)))
        self.wfile.write(content)

    def _list(self, kind: Kind, wanted: dict[str, str], query: dict[str, str]) -> None:
        limit, unfinished = max(0, int(query.get("limit", 0))), self.server.unfinished
        if "continue" not in query:
            version, objects = self.server.catalog.snapshot(kind.name)
            objects = [raw for raw in objects if _matches(raw, wanted)]
        elif rest := unfinished.pop(query["continue"], None):
            version, objects = rest
        else:
            raise GoneError
        metadata = {"resourceVersion": str(version)}
        if limit and len(objects) > limit:
            metadata["continue"] = secrets.token_hex(8)
            unfinished[metadata["continue"]], objects = (version, objects[limit:]), objects[:limit]
            for abandoned in list(unfinished)[:-_UNFINISHED_LISTS]:
                unfinished.pop(abandoned, None)
        self.answer(200, {"kind": f"{kind.name}List", "metadata": metadata, "items": objects})

    def _watch(self, kind: Kind, wanted: dict[str, str], query: dict[str, str]) -> None:
        version, wanted = int(query.get("resourceVersion", 0)), {**wanted, "kind": kind.name}
        end = time.monotonic() + min(int(query.get("timeoutSeconds", _LONGEST_WATCH_SECONDS)), _LONGEST_WATCH_SECONDS)
        self._start(200, "Transfer-Encoding", "chunked")
        try:
            if not version:
                version, objects = self.server.catalog.snapshot(kind.name)
                for raw in objects:
                    if _matches(raw, wanted):
                        self._send("ADDED", raw)
            while (left := end - time.monotonic()) > 0:
                for change in self.server.catalog.changes_after(version, left):
                    version = change.version
                    if _matches(change.object, wanted):
                        self._send(change.type, change.object)
            if query.get("allowWatchBookmarks") == "true":
                self._send("BOOKMARK", {"kind": kind.name, "metadata": {"resourceVersion": str(version)}})
        except GoneError:
            self._send("ERROR", _status(410))
        self.wfile.write(b"0\r\n\r\n")

    def _start(self, status: int, header: str, value: str) -> None:
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header(header, value)
        self.end_headers()

    def _send(self, change: str, raw: RawObject) -> None:
        line = msgspec.json.encode({"type": change, "object": raw}) + b"\n"
        self.wfile.write(b"%x\r\n%s\r\n" % (len(line), line))


def _matches(raw: RawObject, wanted: dict[str, str]) -> bool:
    for field, value in wanted.items():
        found: Any = raw
        for key in field.split("."):
            found = found.get(key) if isinstance(found, dict) else None
        if found != value:
            return False
    return True


def _status(code: int) -> RawObject:
    return {"apiVersion": "v1", "kind": "Status", "status": "Failure", "code": code}
