"""Saves what this release offers, stores and sends, for every later one: `python -m tests.releases.save`."""

import gzip
import json
import sqlite3
import tempfile
import time
from contextlib import closing
from pathlib import Path

from cpumodel import __version__
from tests.releases.answers import facts_of, stored_answers
from tests.releases.streams import recording
from tests.releases.surface import surface
from tests.support.hosts import Host
from tests.support.needs import RELEASES
from tests.support.servers import Server, wait_for
from tests.support.services import free_port

_SIMULATED_NODES = 12  # Enough for one of each CPU manager.
_RECORDED_SECONDS = 13  # Past the second sample and the second reading of counters.


def live_a_little(server, host, address):
    """Returns the processes of the agents."""
    kubeconfig, token = server.folder / "kubeconfig", {"COREATLAS_TOKEN": server.token("agent")}
    host.start("telco/upf/app", "1,9")
    host.start("db/pg/app", "4,12")
    simulate = ("simulate", "--server", address, "--nodes", _SIMULATED_NODES)
    agents = [
        server.start_agent(host.root, "edge-07", address),
        server.spawn(*simulate, "--api-port", free_port(), "--kubeconfig-out", kubeconfig, **token),
    ]
    wait_for(lambda: server.node("edge-07") and kubeconfig.exists())
    watcher = server.start_watcher(kubeconfig)
    host.delete_pod("db/pg")
    host.set_cpuset("telco/upf/app", "1")
    time.sleep(_RECORDED_SECONDS)
    return [watcher, *agents]


def configure(server):
    (finding,) = server.get("findings/", node="edge-07", code="cpuset-drift").json()["results"]
    server.create("receivers/", name="pager", kind="webhook", url="http://127.0.0.1:1/hook", enabled=False)
    server.create("alert-rules/", name="Drift", condition="finding", codes=["cpuset-drift"], receivers=["pager"])
    server.create("silences/", matchers={"node": "edge-07"}, comment="Firmware.", expires_at="1h")
    server.create("acceptances/", findings=[finding["id"]], reason="Known.", expires_at="1h")
    server.create("users/", name="on-call", role="operator", password="a password for this store only")


def save(server, host, target):
    start = int(time.time())
    with recording(server.start()) as (address, streams):
        for process in live_a_little(server, host, address):
            process.stop()
    end = int(time.time()) + 1
    configure(server)
    server.stop()  # It commits the unfinished minute.
    server.start()
    nodes = [node["name"] for node in server.get("nodes/").json()["results"]]
    expected = {
        "token": server.token("admin"),
        "period": [start, end],
        "facts": {name: facts_of(server.node(name)) for name in nodes},
        "answers": stored_answers(lambda path: server.get(path, as_role="admin").json(), nodes, start, end),
    }
    (target / "surface.txt").write_text("".join(f"{line}\n" for line in sorted(surface(server.metrics()))))
    server.stop()
    server.run("backup", target / "store.backup")
    with closing(sqlite3.connect(server.data_dir / "coreatlas.sqlite3")) as store:
        store.execute("VACUUM INTO ?", [str(server.folder / "copy")])
    files = {"store.sqlite3": (server.folder / "copy").read_bytes()}
    files |= {"streams.json": json.dumps(streams).encode(), "expected.json": json.dumps(expected).encode()}
    for name, content in files.items():
        (target / f"{name}.gz").write_bytes(gzip.compress(content, mtime=0))


if __name__ == "__main__":
    (RELEASES / __version__).mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Server(Path(folder), COREATLAS_SETTLE_SECONDS="0")) as its_server,
    ):
        save(its_server, Host(Path(folder) / "host"), RELEASES / __version__)
