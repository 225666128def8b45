from pathlib import Path
from typing import NamedTuple

import hypothesis
import pytest

from coreatlas.cli import main
from tests.support.hosts import Host
from tests.support.servers import Server
from tests.support.services import running_postgresql

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")


# These mostly wait for servers. Started first, they leave the quick tests to fill the gaps.
SLOW_FOLDERS = ("benchmarks", "faults", "e2e", "browser", "cluster", "signin", "operations", "releases", "dashboard")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share a server or a store stay with one of `make test`'s processes."""

    def folder(item):
        return item.path.relative_to(Path(__file__).parent).parts[0]

    for item in items:
        parameters = item.callspec.params if hasattr(item, "callspec") else {}
        store = parameters.get("migrated_store") or parameters.get("store_variables")
        item.add_marker(pytest.mark.xdist_group(f"{item.path.parent.name}-{store or item.path.stem}"))
    items.sort(key=lambda item: SLOW_FOLDERS.index(folder(item)) if folder(item) in SLOW_FOLDERS else len(SLOW_FOLDERS))


@pytest.fixture
def host(tmp_path):
    """A node's files with one pinned container, `telco/upf/app` on CPUs 1 and 9, and a shared one, `shop/web/app`."""
    host = Host(tmp_path / "host")
    host.start("telco/upf/app", "1,9")
    host.start("shop/web/app")
    return host


@pytest.fixture(scope="session")
def postgresql():
    with running_postgresql() as server:
        yield server


@pytest.fixture
def serve(tmp_path):
    """Starts a real dashboard. Whatever is started through it ends with the test."""
    servers = []

    def start(*arguments, **options):
        folder = tmp_path / f"server-{len(servers)}"
        folder.mkdir()
        servers.append(Server(folder, *arguments, **options))
        return servers[-1].start()

    yield start
    for server in servers:
        server.close()
        assert not [process.output for process in server.processes if "Traceback" in process.output]


class Result(NamedTuple):
    status: int
    out: str
    err: str

    def is_refusal(self, cause):
        return self.status == 2 and self.out == "" and len(self.err.splitlines()) == 1 and cause in self.err


@pytest.fixture
def cli(capsys):
    """Runs a command that needs no store, in this process."""
    return lambda *arguments: Result(main([str(argument) for argument in arguments]), *capsys.readouterr())
