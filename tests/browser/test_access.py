"""The admin's pages, and what each kind of user is offered."""

import re

import httpx
import pytest
from playwright.sync_api import expect

from tests.browser.pages import (
    MARKUP,
    PASSWORD,
    UPF,
    WEB,
    cell,
    choose_in_account_menu,
    confirm,
    connection,
    record,
    row,
    submit_password,
    tab,
)
from tests.support.servers import wait_for


@pytest.fixture
def admin(page, signed_in, server):
    page.goto(server.url)
    choose_in_account_menu(page, "Users, tokens and audit log")
    return page


def test_an_admin_creates_changes_and_deletes_a_user(admin, server, expected_errors):
    expected_errors.append("status of 40[09]")
    admin.get_by_role("button", name="New user").click()
    admin.get_by_label("Name", exact=True).fill("grace")
    admin.get_by_label("Password").fill("short")
    admin.get_by_label("Namespaces").fill("shop,  telco ")
    admin.get_by_role("button", name="Create user").click()
    expect(admin.get_by_label("Password")).to_have_accessible_description(re.compile("too short"))
    expect(admin.get_by_label("Password")).to_be_focused()
    admin.get_by_label("Password").fill(PASSWORD)
    admin.get_by_role("button", name="Create user").click()
    expect(record(admin, "grace")).to_contain_text("shop, telco")

    record(admin, "grace").get_by_role("button", name="Edit").click()
    admin.reload()
    admin.get_by_label("Role").select_option("admin")
    admin.get_by_role("button", name="Save").click()
    expect(record(admin, "grace")).to_contain_text("adminall")

    confirm(record(admin, "grace"), "Delete")
    expect(record(admin, "grace").get_by_role("alert")).to_contain_text("admin")  # She is the last one.
    server.run("user", "set", "ada", "--role", "admin", stdin=PASSWORD)
    confirm(record(admin, "grace"), "Block")
    expect(record(admin, "grace")).to_contain_text("blocked")
    confirm(record(admin, "grace"), "Delete")
    expect(record(admin, "grace")).to_have_count(0)

    tab(admin, "Audit log").click()
    admin.get_by_label("Action").fill("users.create")
    admin.keyboard.press("Enter")
    admin.get_by_label("Outcome").select_option("done")
    entries = admin.get_by_role("table", name="Audit log").locator("tbody tr")
    expect(entries.filter(has_not_text="users.create")).to_have_count(0)
    expect(entries.filter(has_text="grace")).to_have_count(1)
    assert PASSWORD not in admin.content()


def test_a_tokens_secret_is_shown_once_and_works_until_it_is_revoked(admin, server):
    tab(admin, "Tokens").click()
    admin.get_by_role("button", name="New token").click()
    admin.get_by_label("Name", exact=True).fill(MARKUP)
    admin.get_by_label("Expires in").select_option("7 days")
    admin.get_by_role("button", name="Create token").click()
    secret = admin.get_by_role("region", name="New secret").locator("code").inner_text()

    def status():
        headers = {"Authorization": f"Bearer {secret}"}
        return httpx.get(f"{server.url}/api/v1/nodes/", headers=headers, timeout=60, trust_env=False).status_code

    assert status() == 200
    admin.reload()
    expect(record(admin, MARKUP).locator("time")).to_have_count(2)
    assert secret not in admin.content()
    confirm(record(admin, MARKUP), "Revoke")
    expect(record(admin, MARKUP)).to_have_count(0)
    assert status() == 401


def test_a_limited_viewer_sees_other_tenants_only_as_taken(page, server, host):
    server.run("user", "set", "shopper", "--role", "viewer", "--namespace", "shop", stdin=PASSWORD)
    server.start_agent(host.root, "edge-07")
    page.goto(server.url)
    submit_password(page, "shopper")
    page.locator('a[data-node="edge-07"]').click()

    expect(row(page, WEB)).to_be_visible()
    expect(cell(page, 9)).to_have_attribute("data-tone", "taken")
    expect(row(page, "other tenants")).to_contain_text("Taken by pods outside your namespaces")
    cell(page, 9).click()
    expect(page.get_by_role("region", name="CPU detail")).to_contain_text("other tenants")
    assert UPF not in page.content()
    row(page, WEB).get_by_role("link", name="Verdict").click()
    expect(page.get_by_role("region", name="Neighbours")).to_be_visible()

    offered = page.get_by_role("banner").get_by_role("navigation").get_by_role("link")
    expect(offered).to_have_text(["Fleet", "Findings", "Fit", "Capacity", "Waste"])
    for name in ("Findings", "Capacity", "Waste"):
        offered.get_by_text(name).click()
        expect(page.get_by_text("Updated")).to_be_visible()
    for path in ("preflight", "alerts", "admin/tokens"):
        page.goto(f"{server.url}/{path}")
        expect(page.get_by_role("heading", name="This page is not open to you")).to_be_visible()


def test_a_user_who_is_deleted_is_led_to_the_sign_in_page(page, server, expected_errors):
    expected_errors.extend(["WebSocket connection", "status of 401"])
    server.run("user", "set", "leaver", "--role", "operator", stdin=PASSWORD)
    page.goto(server.url)
    submit_password(page, "leaver")
    expect(connection(page)).to_have_text("Live")

    server.run("user", "remove", "leaver")

    expect(page.get_by_text("Your session has ended")).to_be_visible()


def test_too_many_wrong_passwords_say_how_long_to_wait(page, server, expected_errors):
    expected_errors.append("status of 4(00|29)")
    page.goto(server.url)

    def is_throttled():
        with page.expect_response(lambda reply: reply.request.method == "POST") as attempt:
            submit_password(page, "forgetful", "a guess")
        return attempt.value.status == 429

    wait_for(is_throttled, "the throttle")

    expect(page.get_by_role("alert")).to_contain_text(re.compile(r"Too many wrong passwords.*\d"))
