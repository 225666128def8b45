"""Saves this release's backup, which every later release must restore: `python -m tests.operations.save_backup`."""

import tempfile
from pathlib import Path

from cpumodel import __version__
from tests.support.hosts import Host
from tests.support.needs import REPOSITORY
from tests.support.servers import Server, wait_for

with tempfile.TemporaryDirectory() as folder:
    host, server = Host(Path(folder) / "host"), Server(Path(folder), COREATLAS_SETTLE_SECONDS="0")
    host.start("telco/upf/app", "1,9")
    host.set_cpuset("telco/upf/app", "1")
    try:
        server.start().start_agent(host.root, "edge-07")
        wait_for(lambda: server.node("edge-07").get("findings"))
        server.run("backup", REPOSITORY / f"tests/data/backups/{__version__}.backup")
    finally:
        server.close()
