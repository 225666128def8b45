"""One dashboard with three nodes. On `a` a container has strayed, and `c` reserves other CPUs and dreads a reload."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.pages import UPF, WEB, alarms, cell, connection, expect_lit, row
from tests.support.hosts import Host
from tests.support.servers import Server, wait_for

PASSWORD = "a long phrase"


@pytest.fixture(scope="module")
def dashboard(tmp_path_factory):
    folder = tmp_path_factory.mktemp("diagnosis")
    server, hosts = Server(folder, COREATLAS_SETTLE_SECONDS="0"), {name: Host(folder / name) for name in "abc"}
    for host in hosts.values():
        host.start(UPF, "1,9")
        host.start(WEB)
    hosts["a"].set_cpuset(WEB, "0-15")
    hosts["a"].run_on_host(77, "<i>spinner", "9")
    hosts["c"].set_allowed_cpus(UPF, "2 3")
    config = hosts["c"].root / "var/lib/kubelet/config.yaml"
    config.write_text(config.read_text().replace("0,8", "0-1"))
    try:
        server.start()
        for role in ("operator", "viewer"):
            server.run("user", "set", role, "--role", role, stdin=PASSWORD)
        for name, host in hosts.items():
            server.start_agent(host.root, name)
        wait_for(lambda: all(server.node(name) for name in hosts))
        yield server
    finally:
        server.close()
    assert not [process.output for process in server.processes if "Traceback" in process.output]


@pytest.fixture
def visit(page, dashboard):
    def sign_in_at(path, role="viewer"):
        page.goto(dashboard.url + path)
        page.get_by_label("Username").fill(role)
        page.get_by_label("Password").fill(PASSWORD)
        page.keyboard.press("Enter")
        expect(connection(page)).to_have_text("Live")

    return sign_in_at


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def test_from_an_incident_to_a_verdict_and_to_the_manual(page, visit):
    visit("/findings?node=a")
    incident = region(page, "Needs attention").get_by_role("article")
    expect(incident).to_contain_text("cpuset-drift, exclusive-overlap")
    expect(page.get_by_role("button", name="Accept…")).to_have_count(0)

    incident.get_by_role("link", name=UPF).click()
    expect(region(page, "Verdict")).to_contain_text(
        f"pinned to CPUs 1,9 but not alone: {WEB} and the host task <i>spinner"
    )
    expect_lit(page, [1, 9])
    region(page, "Neighbours").get_by_role("link", name=WEB).click()
    expect(region(page, "Verdict")).to_contain_text("shop/web is not pinned: its QoS class is Burstable")

    region(page, "Findings").get_by_role("link", name="exclusive-overlap").click()
    page.get_by_role("link", name="shared-pool-empty").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("shared-pool-empty")


def test_an_operator_accepts_an_incident_and_withdraws_that(page, visit):
    visit("/findings?node=a", "operator")
    region(page, "Needs attention").get_by_role("button", name="Accept…").click()
    page.get_by_label("Reason").fill("<b>Fixed tonight</b>")
    page.get_by_role("button", name="Accept 2 findings").click()
    expect(region(page, "Accepted")).to_contain_text(re.compile("by operator until .*: <b>Fixed tonight</b>"))
    expect(alarms(page)).to_have_count(0)

    region(page, "Accepted").get_by_role("link", name="a", exact=True).click()
    expect(region(page, "Findings")).to_contain_text("2 accepted")
    expect(alarms(page)).to_have_count(0)
    page.get_by_role("button", name="Host tasks").click()
    expect(cell(page, 9).locator(".overlay-tag")).to_have_text("1")
    expect(row(page, UPF).get_by_role("link", name="Verdict")).to_have_attribute("href", "/pods/telco/upf?node=a")
    page.get_by_role("link", name="Fleet").click()
    expect(page.get_by_role("link", name="2 accepted findings")).to_be_visible()
    expect(page.locator('a[data-node="a"]')).to_have_attribute("data-mark", "info")

    page.get_by_role("link", name="2 accepted findings").click()
    page.get_by_role("button", name="Withdraw").click()
    expect(region(page, "Needs attention")).to_contain_text("exclusive-overlap")


def test_the_preflight_and_the_odd_one_out(page, visit):
    visit("/preflight")
    expect(region(page, "A kubelet restart")).to_contain_text(re.compile("1 of 3 nodes.*lacks the reserved CPU 1"))
    expect(row(page, UPF).get_by_role("cell")).to_have_text(["1,9", "2-3", "none"])

    page.get_by_role("link", name="Compare").click()
    expect(page.locator("[data-differs=true]").get_by_role("cell")).to_contain_text(["c", "0-1", "0,8"])
    page.get_by_role("link", name="Side by side").click()
    expect(region(page, "Side by side").locator("[data-differs=true]").get_by_role("cell")).to_have_text(["0-1", "0,8"])

    page.get_by_role("combobox", name="Pool label").fill("zone")
    page.keyboard.press("Enter")
    expect(region(page, "Without zone")).to_contain_text("not compared")
