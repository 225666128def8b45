"""Stands in for a fleet of node_exporters, which this machine could not run."""

import gzip
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from benchmarks.peers.node import CountingNode

_TRIAL_SCRAPES = 100


class Targets(ThreadingHTTPServer):
    """Node n is at `/n`, and each scrape moves it on by a sample. Sharing a port spares Prometheus a socket a node."""

    request_queue_size = 1024

    def __init__(self, nodes: int) -> None:
        super().__init__(("127.0.0.1", 0), _Scrape)
        self.nodes = [CountingNode(number) for number in range(nodes)]
        self.scrapes = [0] * nodes
        self.last_headers: dict[str, str] = {}


@contextmanager
def serving(nodes: int) -> Iterator[Targets]:
    with Targets(nodes) as targets:
        threading.Thread(target=targets.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield targets
        finally:
            targets.shutdown()


def cpu_seconds_per_scrape() -> float:
    """What the stand-in itself takes on this machine."""
    node, began = CountingNode(0), time.thread_time()
    for _ in range(_TRIAL_SCRAPES):
        _next_body(node)
    return (time.thread_time() - began) / _TRIAL_SCRAPES


def _next_body(node: CountingNode) -> bytes:
    node.advance()
    return gzip.compress(node.exposition().encode(), compresslevel=6)  # Go's default.


class _Scrape(BaseHTTPRequestHandler):
    server: Targets
    protocol_version = "HTTP/1.1"
    wbufsize = 2**16  # The reply leaves in one piece, and wakes Prometheus once.

    def do_GET(self) -> None:
        node = self.server.nodes[int(self.path.removeprefix("/"))]
        body = _next_body(node)
        self.send_response(200)
        self.send_header("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
        self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
        self.server.scrapes[node.number] += 1
        self.server.last_headers = dict(self.headers)

    def handle(self) -> None:
        with suppress(ConnectionError):  # Prometheus was stopped.
            super().handle()

    def log_message(self, *_: object) -> None:
        pass
