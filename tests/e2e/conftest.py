import pytest

from tests.support.hosts import Host, by_subject
from tests.support.servers import Server, wait_for


@pytest.fixture(scope="package", params=["sqlite", "postgresql"])
def store_variables(request):
    """Makes the settings for a new, empty store of each kind."""
    if request.param == "sqlite":
        return dict
    postgresql = request.getfixturevalue("postgresql")
    return lambda: {"COREATLAS_DATABASE_URL": postgresql.new_database()}


@pytest.fixture(scope="package")
def after_an_incident(tmp_path_factory, store_variables):
    """A restarted dashboard. On `edge-07`, `db/pg/app` held CPUs 4 and 12 and is gone, and `telco/upf/app` drifts."""
    folder = tmp_path_factory.mktemp("incident")
    host, server = Host(folder / "host"), Server(folder, COREATLAS_SETTLE_SECONDS="2", **store_variables())
    host.start("telco/upf/app", "1,9")
    host.start("shop/web/app")
    host.start("db/pg/app", "4,12")
    try:
        server.start().start_agent(host.root, "edge-07")
        server.start_simulator(3)
        wait_for(lambda: server.node("edge-07"))
        host.delete_pod("db/pg")
        host.set_cpuset("telco/upf/app", "1")
        wait_for(lambda: "db/pg/app" not in by_subject(server.node("edge-07")))
        wait_for(lambda: [finding["state"] for finding in server.node("edge-07")["findings"]] == ["open"])
        wait_for(lambda: any(server.get("nodes/sim-edge-01/usage/").json().get("mean", [])))
        server.stop()
        yield server.start()
    finally:
        server.close()
    assert not [process.output for process in server.processes if "Traceback" in process.output]
