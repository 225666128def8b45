import re

import pytest
from playwright.sync_api import expect

from cpumodel.simulation.fleet import build_fleet
from tests.browser.pages import UPF, alarms, cell, connection, row, save_as, sign_in, was_reloaded

DB = "data/db/app"
# The API answers a moment without data with a 404, which Chromium logs.
NO_DATA = "status of 404"


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def type_time(page, text):
    page.get_by_label("Go to time").fill(text)
    page.keyboard.press("Enter")


def live_through_a_pod(page, host):
    """Returns once the page has seen `DB` come and go."""
    # A step at a time, so that the grant is the first event and has its name, whenever the agent happens to scan.
    host.write(f"var/log/pods/data_db_{host.uid(DB)}/app/0.log", "")
    host.grant(DB, "2,10", reconcile=False)
    expect(region(page, "What changed")).to_contain_text(f"{DB} was granted CPUs 2,10")
    host.start(DB, "2,10")
    expect(region(page, "What changed")).to_contain_text(f"{DB} started")
    host.delete_pod("data/db")
    expect(region(page, "What changed")).to_contain_text(f"{DB} released CPUs 2,10")
    expect(row(page, DB)).to_have_count(0)


@pytest.fixture(scope="module")
def server_settings():
    return {"COREATLAS_SETTLE_SECONDS": "3600"}


def test_scrubbing_back_finds_a_pod_that_has_gone(page, host, show_node, expected_errors):
    expected_errors.append(NO_DATA)
    show_node()
    live_through_a_pod(page, host)

    page.get_by_role("slider", name="Moment").press("Home")
    expect(region(page, "No data")).to_contain_text("No history")
    expect(page.locator("[data-cpu]")).to_have_count(0)
    page.get_by_role("link", name="Go to the first data").click()
    cell(page, 2).click()
    expect(cell(page, 2)).to_have_accessible_name(re.compile("CPU 2, shared"))
    page.get_by_role("button", name="Next event").click()

    expect(cell(page, 2)).to_have_accessible_name(re.compile(f"held by {DB}"))
    expect(connection(page)).to_have_text("Not live")
    expect(alarms(page)).to_have_count(0)
    assert b"data/db" in save_as(page, "SVG").path().read_bytes()

    fresh = page.context.new_page()
    fresh.goto(page.url)
    expect(row(fresh, DB)).to_contain_text("2,10")
    fresh.close()

    page.get_by_role("combobox", name="Search").fill("data/db")
    page.get_by_role("option", name="Show on the fleet").click()
    page.locator("a[data-node]").click()
    expect(row(page, DB)).to_be_visible()

    page.get_by_role("button", name="Back to live").click()
    expect(row(page, DB)).to_have_count(0)
    expect(connection(page)).to_have_text("Live")
    assert "at=" not in page.url
    assert not was_reloaded(page)


def test_two_moments_are_compared(page, host, open_node):
    open_node(COREATLAS_SETTLE_SECONDS="0")
    live_through_a_pod(page, host)
    granted = region(page, "What changed").get_by_role("link", name="was granted CPUs 2,10").get_attribute("href")
    host.set_cpuset(UPF, "1,3,9")
    expect(region(page, "Findings")).to_contain_text("1,3,9")

    page.goto(page.url + "?compare=" + granted.partition("at=")[2])

    for side in ("Before", "After"):
        changed = page.get_by_role("group", name=side).get_by_role("button", name="changed hands")
        expect(changed).to_have_text([re.compile("^2"), re.compile("^10")])
    expect(page.get_by_role("row", name=DB)).to_contain_text("went")
    expect(page.get_by_role("row", name=UPF)).to_contain_text("enforced 1,3,9")
    expect(region(page, "Findings in between")).to_contain_text("Opened: A cpuset differs")

    page.get_by_role("button", name="Stop comparing").click()
    expect(row(page, UPF)).to_be_visible()


def test_the_fleet_and_a_node_show_a_gap_as_a_gap(page, serve, expected_errors):
    expected_errors.append(NO_DATA)
    sign_in(page, serve("--demo", 29))
    # The demo gives this node an outage from five hours ago to four.
    name = next(node.name for node in build_fleet(29, 0) if node.fault == "silent")
    tile = page.locator(f'a[data-node="{name}"]')
    expect(tile).to_be_visible()

    type_time(page, "teatime")
    expect(page.get_by_role("alert")).to_contain_text("That is not a time")
    type_time(page, "-270m")
    expect(tile).to_contain_text("no data for")
    expect(page.get_by_text("Past load is on each node")).to_be_visible()
    expect(region(page, "Needs attention")).not_to_contain_text("cpuset-drift")

    tile.click()
    expect(region(page, "No data")).to_contain_text("This is a gap")
    expect(page.locator("[data-cpu]")).to_have_count(0)
    page.locator(".gap").first.hover(force=True)
    expect(page.get_by_role("tooltip")).to_contain_text("No data")

    page.get_by_role("link", name="Go to the last data").click()
    expect(cell(page, 1)).to_have_accessible_name(re.compile(r"load \d+%"))

    # A drag across the timeline, from that side of the gap into it.
    gap = page.locator(".gap").first.bounding_box()
    page.mouse.move(gap["x"] - 50, gap["y"] + 20)
    page.mouse.down()
    page.mouse.move(gap["x"] + gap["width"] / 2, gap["y"] + 20, steps=5)
    page.mouse.up()
    expect(region(page, "No data")).to_be_visible()


def test_a_failed_request_says_so_and_can_be_tried_again(page, show_node, expected_errors):
    expected_errors.append("net::ERR_FAILED")
    show_node()
    past = re.compile(r"/api/v1/nodes/[^/]+/\?at=")
    page.route(past, lambda route: route.abort())

    page.get_by_role("button", name="Previous event").click()
    expect(page.get_by_role("alert")).to_contain_text("Could not load that moment")
    expect(page.locator("[data-cpu]")).to_have_count(0)

    page.unroute(past)
    page.get_by_role("button", name="Try again").click()
    expect(row(page, UPF)).to_be_visible()
