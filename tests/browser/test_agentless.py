from playwright.sync_api import expect

from tests.browser.pages import alarms, sign_in

WATCH = """
import time
from cpumodel.kinds.nodes import NodeObject
from cpumodel.objects import ClusterObjects
from dashboard.history.models import WatchStatus
from dashboard.history.objects import store_objects

now = int(time.time() * 1000)
WatchStatus.objects.update_or_create(pk=1, defaults=dict(current_at=now))
store_objects("bare", ClusterObjects(pods=[], {fields}), now)
"""


def test_a_node_without_an_agent_comes_and_goes_with_the_cluster(page, serve):
    server = serve()
    sign_in(page, server)
    tile = page.locator('a[data-node="bare"]')

    server.shell(WATCH.format(fields='nodes=[NodeObject("bare", {"rack": "12"})]'))
    expect(tile).to_contain_text("no agent")
    tile.click()
    expect(page.get_by_role("region", name="No agent")).to_contain_text(f"--server {server.url} --node bare")
    page.get_by_role("link", name="rack=12").click()
    expect(tile).to_be_visible()

    server.shell(WATCH.format(fields="nodes=[], is_deleted=True"))
    expect(tile).to_have_count(0)
    page.goto(f"{server.url}/nodes/bare")
    expect(page.get_by_text("This node was removed from the cluster.")).to_be_visible()
    expect(alarms(page)).to_have_count(0)
