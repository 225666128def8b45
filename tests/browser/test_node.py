import re

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import PHONE
from tests.browser.pages import UPF, WEB, alarms, cell, connection, expect_lit, light_by_pointing, row, was_reloaded
from tests.support.hosts import CHECKPOINT

DB = "data/db/app"


@pytest.fixture(scope="module")
def server_settings():
    return {"COREATLAS_SETTLE_SECONDS": "3600"}


def test_the_page_follows_a_pod_starting_and_ending(page, host, show_node):
    show_node()
    expect(page.locator("[data-cpu]")).to_have_count(16)
    expect(cell(page, 2)).to_have_accessible_name(re.compile("CPU 2, shared"))

    host.start(DB, "2,10")
    expect(cell(page, 2)).to_have_accessible_name(re.compile(f"held by {DB},"))
    expect(row(page, DB)).to_contain_text("2,10")

    host.delete_pod("data/db")
    expect(row(page, DB)).to_have_count(0)
    assert not was_reloaded(page)


def test_on_a_phone_a_selection_is_named_in_full_moves_no_cpu_and_can_be_closed(page, show_node):
    page.set_viewport_size(PHONE)
    show_node()
    place = "cell => cell.getBoundingClientRect().top - cell.closest('section').getBoundingClientRect().top"
    before = cell(page, 1).evaluate(place)

    cell(page, 1).click()

    assert page.get_by_text("Selected: CPU 1").evaluate("note => note.scrollWidth <= note.clientWidth")
    assert cell(page, 1).evaluate(place) == before
    detail = page.get_by_role("region", name="CPU detail")
    detail.get_by_role("button", name="Close").click()
    expect(page.get_by_text("Selected: CPU 1")).to_have_count(0)
    assert "cpu=" not in page.url


def test_on_a_desktop_a_selected_cpu_covers_no_other_panel(page, show_node):
    show_node()

    cell(page, 1).click()

    expect(page.get_by_role("region", name="Who had it")).to_contain_text(UPF)
    detail, findings, pools = (page.get_by_role("region", name=name) for name in ("CPU detail", "Findings", "Pools"))
    expect(detail).to_be_in_viewport()
    for upper, lower in ((detail, findings), (findings, pools)):
        box = upper.bounding_box()
        assert box["y"] + box["height"] <= lower.bounding_box()["y"]


def test_a_fault_opens_and_resolves(page, host, open_node):
    open_node(COREATLAS_SETTLE_SECONDS="0")
    findings = page.get_by_role("region", name="Findings")

    host.set_cpuset(UPF, "1-2,9")
    expect(findings).to_contain_text(f"{UPF} was granted CPUs 1,9 but its cgroup allows 1-2,9")
    expect(cell(page, 2).get_by_role("img", name="critical")).to_be_visible()
    expect(row(page, UPF)).to_contain_text("≠ declared")

    host.set_cpuset(UPF, "1,9")
    expect(findings).to_contain_text("None open among what could be checked")
    expect(alarms(page)).to_have_count(0)


def test_the_shared_pools_lag_raises_no_alarm(page, host, show_node):
    show_node()

    host.start(DB, "2,10", reconcile=False)

    expect(row(page, DB)).to_contain_text("settling")
    expect(row(page, WEB)).to_contain_text("settling")
    expect(alarms(page)).to_have_count(0)


def test_an_unreadable_checkpoint_shows_as_unknown(page, host, show_node):
    show_node()

    host.write(CHECKPOINT, '{"policyName": "sta')

    expect(cell(page, 1)).to_have_accessible_name(re.compile("role unknown"))
    expect(page.get_by_role("region", name="Could not be checked")).to_contain_text("cpuset-drift")
    expect(page.get_by_role("region", name="Sources")).to_contain_text("cpu_manager_state")


def test_pointing_lights_both_ways_and_a_click_keeps_it(page, show_node):
    show_node()

    light_by_pointing(page, row(page, UPF), [1, 9])

    cell(page, 3).hover()
    expect(page.locator("[data-subject][data-lit]")).to_have_attribute("data-subject", WEB)
    expect(page.get_by_role("region", name="CPU detail")).to_contain_text("socket 0, NUMA 0")
    expect_lit(page, [])

    row(page, UPF).click()
    page.get_by_role("button", name="role", exact=True).click()
    page.reload()
    expect_lit(page, [1, 9])
    expect(cell(page, 1)).to_have_attribute("data-tone", "exclusive")


def test_the_keyboard_does_what_the_pointer_does(page, show_node):
    show_node()
    page.mouse.move(0, 0)

    cell(page, 0).focus()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowDown")
    expect(cell(page, 9)).to_be_focused()
    expect(row(page, UPF)).to_have_attribute("data-lit", "true")

    for control in ("SVG", "PNG", "The map as a table"):
        page.keyboard.press("Tab")
        expect(page.get_by_text(control, exact=True)).to_be_focused()
    page.keyboard.press("Tab")
    expect(row(page, UPF).get_by_role("button")).to_be_focused()
    expect_lit(page, [1, 9])


def test_markup_in_a_name_stays_text(page, host, show_node):
    markup = "<img src=x onerror=alert(1)>"
    host.grant(f"data/db/{markup}", "2,10")
    show_node()

    cell(page, 2).hover()

    expect(page.get_by_role("region", name="Containers")).to_contain_text(markup)
    expect(page.get_by_role("region", name="CPU detail")).to_contain_text(markup)
    page.get_by_role("combobox", name="Search").fill(markup)
    page.get_by_role("option", name="Show on the fleet").click()
    expect(page.get_by_role("region", name="Matches")).to_contain_text(markup)
    expect(page.locator("img")).to_have_count(0)


def test_an_unknown_node_appears_once_it_reports(page, signed_in, server, host):
    page.goto(f"{server.url}/nodes/late")
    expect(page.get_by_role("heading")).to_have_text("No node is named “late”")

    server.start_agent(host.root, "late")

    expect(row(page, UPF)).to_be_visible()


def test_the_page_reconnects_after_a_restart(page, host, open_node, expected_errors):
    expected_errors.extend(["WebSocket connection", "net::ERR_"])
    server = open_node()
    timeline = page.get_by_role("region", name="Timeline").locator("canvas")
    expect(timeline).to_be_visible()

    server.stop()
    expect(page.get_by_role("alert").filter(has_text="Not connected")).to_be_visible()
    expect(row(page, UPF)).to_be_visible()
    host.start(DB, "2,10")
    server.start()

    expect(page.get_by_role("region", name="What changed")).to_contain_text(DB)
    expect(timeline).to_be_visible()
    expect(row(page, DB)).to_be_visible()
    expect(connection(page)).to_have_text("Live")
    assert not was_reloaded(page)
