from cpumodel.moments import rfc3339
from dashboard import clock
from tests.support.hosts import by_subject
from tests.support.servers import wait_for


def test_what_happened_while_the_dashboard_was_down_lands_in_its_own_time(serve, host):
    server = serve()
    agent = server.start_agent(host.root, "edge-07")
    wait_for(lambda: server.node("edge-07"))
    server.stop()
    wait_for(lambda: "no connection" in agent.output)

    host.start("db/pg/app", "4,12")
    server.run("token", "list")  # Anything slow will do: the agent sees the pod while the dashboard is still down.
    server.run("token", "list")
    before_return = clock.now()
    server.start()

    wait_for(lambda: "db/pg/app" in by_subject(server.node("edge-07")))
    assert "db/pg/app" in by_subject(server.get("nodes/edge-07/", at=rfc3339(before_return)).json())
