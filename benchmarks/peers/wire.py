"""The bytes of one scrape of the real node_exporter: request and reply, without TCP's own."""

import gzip
import socket
import tempfile
from http.client import HTTPResponse
from io import BytesIO
from pathlib import Path
from types import SimpleNamespace

from benchmarks.peers.node import METRIC, CountingNode
from benchmarks.peers.programs import running
from benchmarks.workload.load import SAMPLE_SECONDS

# As Prometheus sends them.
REQUEST_HEADERS = {
    "Host": "10.0.0.1:9100",
    "User-Agent": "Prometheus/2.42.0+ds",
    "Accept": "application/openmetrics-text;version=1.0.0,application/openmetrics-text;version=0.0.1;q=0.75,"
    "text/plain;version=0.0.4;q=0.5,*/*;q=0.1",
    "Accept-Encoding": "gzip",
    "X-Prometheus-Scrape-Timeout-Seconds": str(SAMPLE_SECONDS),
}
_REQUEST = "".join(
    ["GET /metrics HTTP/1.1\r\n", *(f"{k}: {v}\r\n" for k, v in REQUEST_HEADERS.items()), "\r\n"]
).encode()
_ONLY_CPU_SECONDS = (
    "--collector.disable-defaults",
    "--collector.cpu",
    "--no-collector.cpu.guest",
    "--web.disable-exporter-metrics",
)


def scrape_bytes(node_number: int, scrapes: int) -> list[int]:
    """Each reply must also hold the very text that the stand-in targets give for those counters."""
    node, sizes = CountingNode(node_number), []
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        (root / "proc").mkdir()
        (root / "sys/devices/system/cpu").mkdir(parents=True)
        flags = (f"--path.procfs={root}/proc", f"--path.sysfs={root}/sys", *_ONLY_CPU_SECONDS)
        with running("prometheus-node-exporter", root, "/", *flags) as exporter:
            for _ in range(scrapes):
                node.advance()
                (root / "proc/stat").write_text(node.proc_stat())
                size, text = _scrape(exporter.port)
                if "".join(line for line in text.splitlines(keepends=True) if METRIC in line) != node.exposition():
                    raise RuntimeError("node_exporter prints these counters differently from the stand-in targets")
                sizes.append(size)
    return sizes


def _scrape(port: int) -> tuple[int, str]:
    with socket.create_connection(("127.0.0.1", port), timeout=60) as channel:
        channel.sendall(_REQUEST)
        channel.shutdown(socket.SHUT_WR)  # So that the exporter hangs up after its reply.
        received = b"".join(iter(lambda: channel.recv(2**16), b""))
    reply = HTTPResponse(SimpleNamespace(makefile=lambda _: BytesIO(received)))
    reply.begin()
    return len(_REQUEST) + len(received), gzip.decompress(reply.read()).decode()
