import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.pages import UPF, alarms, cell, light_by_pointing, row
from tests.support.hosts import CHECKPOINT

DEMO_NODES = {
    "openshift": "sim-ocp-01",
    "dra": "sim-dra-01",
    "cmk": "sim-cmk-01",
    "nri": "sim-nri-01",
    "koordinator": "sim-koord-01",
}


@pytest.fixture(scope="module")
def server_settings():
    return {"COREATLAS_DEMO": "12", "COREATLAS_SETTLE_SECONDS": "0"}


def test_each_managers_node_shows_its_pools_and_no_alarm(page, signed_in, server):
    page.goto(server.url)

    for manager, name in DEMO_NODES.items():
        page.get_by_role("combobox", name="Search").fill(manager)
        page.get_by_role("option", name="Show on the fleet").click()
        tile = page.locator(f'a[data-node="{name}"]')
        expect(tile).to_contain_text(f", {manager}")
        tile.click()

        # When the events and the timeline arrive they push the pools down, from under the pointer.
        expect(page.get_by_role("region", name="What changed").get_by_role("listitem").first).to_be_visible()
        expect(page.get_by_text("The timeline as a table")).to_be_visible()
        pools = page.get_by_role("region", name="Pools").get_by_role("group", name=manager)
        pools.get_by_role("listitem").filter(has=page.locator("code")).first.hover()
        expect(page.locator("[data-cpu][data-lit]").first).to_be_visible()
        expect(alarms(page)).to_have_count(0)


def test_the_cpus_of_first_admission_are_marked(page, host, show_node):
    host.grant(UPF, "1-2,9-10")
    host.set_cpuset(UPF, "1-2,9-10")
    state = json.loads((host.root / CHECKPOINT).read_text())
    baselines = {host.uid(UPF): {"app": {"baseline": "1,9"}}}
    host.write(CHECKPOINT, json.dumps(state | {"data": json.dumps(state | {"baselines": baselines})}))

    show_node()

    for cpu in (1, 9):
        expect(cell(page, cpu).locator(".baseline")).to_be_visible()
        expect(cell(page, cpu)).to_have_accessible_name(re.compile("promised at first admission"))
    expect(page.locator("[data-cpu] .baseline")).to_have_count(2)
    expect(page.get_by_role("region", name="CPU map")).to_contain_text("promised at first admission")
    expect(row(page, UPF)).to_contain_text("promised 1,9")
    light_by_pointing(page, row(page, UPF), [1, 2, 9, 10])
