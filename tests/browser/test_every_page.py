"""Every page, with content: accessible in both themes, no wider than a phone, and with nothing from another host."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import DESKTOP, PHONE
from tests.browser.pages import UPF, choose_in_account_menu
from tests.browser.tour import SMALLEST_FLEET, STOPS, furnished_dashboard
from tests.support.hosts import Host
from tests.support.needs import REPOSITORY, require

AXE = REPOSITORY / "frontend/node_modules/axe-core/axe.min.js"
# `region` is slow, and is never grave.
GRAVE_VIOLATIONS = """async () => {
  const rules = { region: { enabled: false } };
  const { violations } = await axe.run({ resultTypes: ["violations"], preload: false, rules });
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
}"""
# The maps follow a new width a frame later.
OVERFLOW = """async () => {
  const excess = () => document.documentElement.scrollWidth - innerWidth;
  for (let frames = 0; frames < 30 && excess() > 0; frames++) await new Promise(requestAnimationFrame);
  return excess();
}"""
# A map's table may scroll, and a command or an id may break anywhere.
CRAMPED = r"""() => {
  const scrolling = [...document.querySelectorAll("main *:not(.as-table *)")]
    .filter((one) => one.scrollWidth > one.clientWidth && getComputedStyle(one).overflowX === "auto")
    .map((one) => `scrolls sideways: ${one.cloneNode().outerHTML}`);
  const broken = [];
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let text; (text = texts.nextNode()); ) {
    if (text.parentElement.closest("code")) continue;
    for (const { 0: word, index } of text.data.matchAll(/\b\w{2,16}\b/g)) {
      const range = new Range();
      range.setStart(text, index);
      range.setEnd(text, index + word.length);
      if (new Set([...range.getClientRects()].map(({ top }) => top)).size > 1) broken.push(`breaks a word: ${word}`);
    }
  }
  return [...scrolling, ...broken];
}"""


@pytest.fixture(scope="module")
def tour(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tour")
    # A fleet this small has no node that the preflight would list.
    host = Host(folder / "host")
    host.start(UPF, "1,9")
    host.set_allowed_cpus(UPF, "2 3")
    with furnished_dashboard(folder, SMALLEST_FLEET) as tour:
        tour.server.start_agent(host.root, "edge-07")
        yield tour


@pytest.fixture(scope="module")
def server(tour):
    return tour.server


@pytest.fixture
def page(page, server):
    """This one also fails the test if it asks anything of another host."""
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.on("websocket", lambda socket: asked.append(socket.url.replace("ws", "http", 1)))
    yield page
    assert [url for url in asked if not url.startswith((f"{server.url}/", "data:", f"blob:{server.url}/"))] == []


def faults_of(page):
    if page.evaluate("typeof axe") == "undefined":
        page.evaluate(require(AXE.exists() and AXE.read_text(), "axe-core (`npm ci` in frontend/)"))
    faults = []
    for theme in ("light", "dark"):
        page.emulate_media(color_scheme=theme)
        expect(page.locator("html")).to_have_attribute("data-theme", theme)
        faults += [f"{theme}: {violation}" for violation in page.evaluate(GRAVE_VIOLATIONS)]
    page.set_viewport_size(PHONE)
    if (excess := page.evaluate(OVERFLOW)) > 0:
        faults.append(f"phone: too wide: by {excess} px")
    faults += [f"phone: {fault}" for fault in page.evaluate(CRAMPED)]
    page.set_viewport_size(DESKTOP)
    return faults


def test_the_tour_leaves_out_no_page():
    paths = json.loads((REPOSITORY / "dashboard/web/static/pages.json").read_text())
    visited = [stop.address.partition("?")[0].format(pod="namespace/name") for stop in STOPS.values()]

    missed = [path for path in paths if not any(re.fullmatch(re.sub(r":\w+", "[^/]+", path), one) for one in visited)]

    assert missed == [], "Add a stop to tests/browser/tour.py."


def test_every_stop(signed_in, tour):
    """In one tab, since loading the page and axe for each would cost more than the checks do."""
    faults = []
    for name in STOPS:
        tour.go(signed_in, name)
        faults += [f"{name}, {fault}" for fault in faults_of(signed_in)]

    assert not faults, "\n".join(faults)


def test_the_sign_in_page_and_that_the_checks_can_fail(page, server):
    page.goto(server.url)
    button = page.get_by_role("button", name="Sign in")
    expect(button).to_be_visible()
    assert faults_of(page) == []

    button.evaluate("button => button.replaceChildren()")
    page.get_by_text("Username").evaluate("label => Object.assign(label.style, { color: '#333', width: '500px' })")
    page.get_by_text("No password?").evaluate("note => note.style = 'width: 20px; overflow: auto'")
    page.get_by_role("heading").evaluate("title => title.style.width = '35px'")

    found = [fault.split(": ")[:2] for fault in faults_of(page)]
    assert found == [
        ["light", "button-name"],
        ["light", "scrollable-region-focusable"],
        ["dark", "button-name"],
        ["dark", "color-contrast"],
        ["dark", "scrollable-region-focusable"],
        ["phone", "too wide"],
        ["phone", "scrolls sideways"],
        ["phone", "breaks a word"],
    ]


def test_a_search_that_was_left_does_not_follow_to_the_next_page(signed_in, tour):
    tour.go(signed_in, "search")

    signed_in.get_by_role("link", name="Waste", exact=True).click()

    expect(signed_in.get_by_role("combobox", name="Search")).to_have_value("")


def test_the_api_page_lists_its_operations(signed_in, tour):
    tour.go(signed_in, "users")

    choose_in_account_menu(signed_in, "API")

    expect(signed_in.get_by_text("Every change, in order")).to_be_visible()
    assert faults_of(signed_in) == []
    expect(signed_in.locator("html")).to_have_class("dark-mode")
    signed_in.get_by_text("The node document", exact=True).first.click()
    expect(signed_in.get_by_text("Answer as of this moment")).to_be_visible()
