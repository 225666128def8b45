"""Alerts, rules, receivers and silences, with an agent and a local webhook."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.pages import MARKUP, PASSWORD, UPF, confirm, record, submit_password, tab
from tests.support.receivers import Webhook
from tests.support.servers import wait_for

POD = "<img src=x onerror=alert(1)>"
COMMENT = f"{MARKUP}\nand a second line"
ALERTS_FILE = """
receivers:
  - {name: Filed hook, kind: webhook, url: "http://127.0.0.1:%d/filed"}
rules:
  - {name: Filed rule, condition: finding, codes: [cmk-lock-stuck], receivers: [Filed hook]}
"""


@pytest.fixture(scope="module")
def webhook():
    with Webhook() as webhook:
        yield webhook


@pytest.fixture(scope="module")
def server_settings(webhook, tmp_path_factory):
    file = tmp_path_factory.mktemp("alerts") / "alerts.yaml"
    file.write_text(ALERTS_FILE % webhook.port)
    return {"COREATLAS_ALERTS_FILE": str(file)}


@pytest.fixture
def admin(page, signed_in, server):
    page.goto(server.url)
    page.get_by_role("banner").get_by_role("link", name="Alerts").click()
    return page


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def create_webhook(page, name, url):
    tab(page, "Receivers").click()
    press(page, "New receiver")
    page.get_by_label("Name").fill(name)
    page.get_by_label("Address").fill(url)
    press(page, "Create receiver")


def test_a_new_rule_fires_reaches_a_new_receiver_and_is_silenced(admin, server, webhook, host):
    page = admin
    agent = server.start_agent(host.root, "edge-07")
    expect(page.get_by_role("region", name="Health of alerting")).to_contain_text("Nobody would hear of")
    create_webhook(page, "On call", f"{webhook.url}/private-part")
    secret = page.get_by_role("region", name="New secret").locator("code").inner_text()

    tab(page, "Rules").click()
    press(page, "New rule")
    page.get_by_label("Name", exact=True).fill("Few CPUs")
    page.get_by_label("Fires when").select_option("few exclusive CPUs are free")
    page.get_by_label("Free CPUs below").fill("100")
    preview = page.get_by_role("complementary", name="What would fire now")
    expect(preview).to_contain_text("12 of 14 exclusive CPUs are free on edge-07")
    page.get_by_label("Free CPUs below").fill("11")
    expect(preview).to_contain_text("Nothing, with 1 node in scope")
    page.get_by_label("On call").check()
    press(page, "Create rule")
    expect(record(page, "Few CPUs")).to_contain_text("Fewer than 11 exclusive CPUs are free on a node")

    tab(page, "Alerts").click()
    host.start(f"shop/{POD}/app", "2,10")
    card = page.get_by_role("article").filter(has_text="Few CPUs")
    expect(card).to_have_attribute("data-standing", "firing")
    expect(card.get_by_role("list", name="Who holds the CPUs")).to_contain_text(f"shop/{POD}/app holds 2 CPUs: 2,10")
    expect(card).to_contain_text(UPF)
    expect(card.get_by_role("link", name="edge-07")).to_have_attribute("href", re.compile(r"^/nodes/edge-07\?at=20"))
    count = page.get_by_role("banner").get_by_role("img", name="firing")
    expect(count).to_have_text("1")
    wait_for(lambda: "firing edge-07" in webhook.heard, "the notification")

    press(card, "Acknowledge…")
    card.get_by_label("Comment").fill("Draining it")
    press(card, "Acknowledge")
    expect(card).to_contain_text(re.compile("Acknowledged by sign-in-link at .*: Draining it"))
    expect(count).to_have_count(0)
    press(card, "Withdraw")
    expect(count).to_have_text("1")

    press(card, "Silence…")
    card.get_by_label("Comment").press_sequentially("a/b")
    expect(card.get_by_label("Comment")).to_have_value("a/b")  # A slash elsewhere goes to the search box.
    card.get_by_label("Comment").fill(COMMENT)
    press(card, "Silence")
    expect(card).to_have_attribute("data-standing", "silenced")
    expect(count).to_have_count(0)
    assert card.get_by_text("a second line").inner_text() == COMMENT
    expect(page.locator("main img, main b")).to_have_count(0)

    tab(page, "Silences").click()
    assert record(page, "Few CPUs").get_by_text("a second line").inner_text() == COMMENT
    confirm(record(page, "Few CPUs"), "End")
    expect(count).to_have_text("1")

    host.delete_pod(f"shop/{POD}")
    host.delete_pod("telco/upf")
    tab(page, "Alerts").click()
    press(page, "resolved")
    expect(card).to_have_attribute("data-standing", "resolved")
    tab(page, "Receivers").click()
    expect(page.get_by_role("table", name="Delivery log").get_by_text("delivered")).to_have_count(2)
    assert secret not in page.content()
    assert "private-part" not in page.content()
    agent.stop()


def test_a_test_message_says_how_it_went(admin):
    with Webhook(404) as fickle:
        create_webhook(admin, "Fickle", fickle.url)
        receiver = record(admin, "Fickle")

        press(receiver, "Send a test")
        expect(receiver.get_by_role("status")).to_contain_text(re.compile("The test failed.*404"))
        press(receiver, "Send a test")
        expect(receiver.get_by_role("status")).to_have_text("The test was delivered.")

        assert len(fickle.bodies) == 1
        confirm(receiver, "Delete")
        expect(receiver).to_have_count(0)


def test_errors_stand_beside_their_fields_and_an_edited_rule_keeps_the_rest(admin, expected_errors):
    expected_errors.append("status of 400")
    tab(admin, "Rules").click()
    press(record(admin, "Silent node"), "Edit")
    admin.reload()
    expect(admin.get_by_label("node-silent")).to_be_checked()
    admin.get_by_label("Fires when").select_option("there is no room for more pods")
    admin.get_by_label("Judge").select_option("group")
    admin.get_by_label("Group by the label").fill("rack")
    admin.get_by_label("Node labels").fill("pool in (ran")
    admin.get_by_label("Repeat every").fill("5s")

    press(admin, "Save")

    expect(admin.get_by_label("Node labels")).to_have_attribute("aria-invalid", "true")
    expect(admin.get_by_label("Repeat every")).to_have_accessible_description(re.compile("60 or more"))
    admin.get_by_label("Node labels").fill("pool in (ran)")
    admin.get_by_label("Repeat every").fill("1h 30m")
    press(admin, "Save")
    expect(record(admin, "Silent node")).to_contain_text(
        "No room for 1 more pod of 4 CPUs over the nodes of each rack"
        "warning · nodes with pool in (ran) · after 2m · repeats every 90m"
    )


def test_a_silence_can_be_planned(admin, expected_errors):
    expected_errors.append("status of 400")
    tab(admin, "Silences").click()
    press(admin, "New silence")
    admin.get_by_label("Alerts with").fill("rack=r12")
    admin.get_by_label("Starts").fill(admin.evaluate("new Date(Date.now() + 864e5).toISOString()"))
    admin.get_by_label("Comment").fill("Firmware")
    press(admin, "Create silence")
    expect(admin.get_by_label("Alerts with")).to_have_accessible_description(re.compile("rack.* is not one of"))

    admin.get_by_label("Alerts with").fill("")
    admin.get_by_label("On nodes with the labels").fill("rack=r12")
    press(admin, "Create silence")

    expect(record(admin, "rack=r12")).to_contain_text("not yet in force")


def test_controls_follow_the_role_and_the_file_is_read_only(page, server):
    buttons = page.get_by_role("main").get_by_role("button")
    for role in ("viewer", "operator"):
        server.run("user", "set", role, "--role", role, stdin=PASSWORD)
        page.goto("about:blank")
        page.context.clear_cookies()
        page.goto(f"{server.url}/alerts/receivers?edit=new")
        submit_password(page, role)
        expect(record(page, "Filed hook")).to_contain_text("from file")
        expect(buttons).to_have_count(0)

        tab(page, "Rules").click()
        expect(record(page, "Filed rule")).to_contain_text("Change it in the alerts file")
        expect(record(page, "Filed rule").get_by_role("button")).to_have_count(0)
        offered = ["Edit", "Turn off", "Delete…"] if role == "operator" else []
        expect(record(page, "Critical finding").get_by_role("button")).to_have_text(offered)
