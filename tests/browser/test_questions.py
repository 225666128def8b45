"""The seven questions, each from the first page in three interactions at most, and the search box that most begin in.

On `edge-1` a pod has come and gone, and another has strayed. `edge-2` has no CPU left.
"""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.pages import UPF, WEB, cell
from tests.browser.test_planning import MANIFEST
from tests.support.hosts import Host
from tests.support.servers import wait_for

BATCH, CACHE, LOGGER = "batch/nightly/app", "data/cache/app", "ops/logger/app"


@pytest.fixture(scope="module")
def server_settings():
    return {"COREATLAS_SETTLE_SECONDS": "0"}


@pytest.fixture(scope="module")
def cluster(server, tmp_path_factory):
    def has(path, **query):
        return wait_for(lambda: server.get(path, **query).json()["results"], f"{path} {query}")

    roomy, full = (Host(tmp_path_factory.mktemp("host")) for _ in range(2))
    roomy.start(UPF, "1")
    roomy.start(CACHE, "9")
    roomy.start(BATCH, "4,12")
    roomy.start(WEB)
    full.start("ran/du/app", "1-7,9-15")
    server.start_agent(roomy.root, "edge-1")
    server.start_agent(full.root, "edge-2")
    has("assignments/", pod="nightly")
    roomy.delete_pod("batch/nightly")
    roomy.reconcile()
    has("events/", pod="nightly", kind="cpus-released")
    roomy.start(LOGGER, "2,10")
    has("events/", pod="logger", kind="container-started")
    roomy.set_cpuset(LOGGER, "2")
    has("alerts/", node="edge-1", state="firing")
    has("assignments/", node="edge-2")


class Visitor:
    """Counts as docs/pages.md does, and uses no shortcut."""

    def __init__(self, page):
        self.page, self.interactions = page, 0
        self.box = page.get_by_role("combobox", name="Search")

    def click(self, target):
        self.interactions += 1
        target.click()

    def press(self, keys, after=""):
        self.interactions += 1
        self.page.keyboard.type(after)
        self.page.keyboard.press(keys)

    def search(self, text):
        self.click(self.box)
        self.press("Enter", after=text)

    def open(self, name):
        self.click(self.page.get_by_role("banner").get_by_role("link", name=name))

    def region(self, name):
        return self.page.get_by_role("region", name=name, exact=True)


@pytest.fixture
def visitor(signed_in, server, cluster):
    signed_in.goto(server.url)
    return Visitor(signed_in)


def test_where_is_this_pod_pinned(visitor):
    visitor.search("telco/upf")

    expect(visitor.region("Verdict")).to_contain_text("telco/upf is pinned to CPU 1 ")
    expect(visitor.page.get_by_role("main").get_by_role("link", name="edge-1", exact=True)).to_be_visible()
    assert visitor.interactions == 2


def test_why_is_it_not_pinned(visitor):
    visitor.search("pod/web")

    expect(visitor.region("Verdict")).to_contain_text("shop/web is not pinned: its QoS class is Burstable")
    assert visitor.interactions == 2


def test_who_shares_its_core(visitor):
    visitor.search("upf")

    expect(visitor.region("Neighbours").locator('[data-shares="core"]')).to_have_text(f"{CACHE} exclusive, on 9")
    assert visitor.interactions == 2


def test_which_nodes_are_out_of_cpus(visitor):
    asked = []
    visitor.page.on("request", lambda request: "/v1/capacity/" in request.url and asked.append(request.url))
    visitor.open("Capacity")

    expect(visitor.region("Out of CPUs")).to_contain_text("1 of 2 nodes is out of exclusive CPUs")
    expect(visitor.region("Out of CPUs").get_by_role("link")).to_have_text(["edge-2"])
    assert (visitor.interactions, len(set(asked))) == (1, 1)


def test_where_would_this_manifest_fit(visitor):
    visitor.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    visitor.page.evaluate("(text) => navigator.clipboard.writeText(text)", MANIFEST)
    visitor.open("Fit")
    visitor.click(visitor.page.get_by_label("Or a manifest"))
    visitor.press("Control+V")

    expect(visitor.region("Answer")).to_contain_text("It would be pinned on 1 of 2 nodes")
    expect(visitor.page.locator('[data-fit="edge-1"]').get_by_role("img")).to_have_accessible_name(
        "app on CPUs 3-4,11-12"
    )
    assert visitor.interactions == 3


def test_who_had_this_cpu(visitor):
    visitor.search("edge-1")
    visitor.click(cell(visitor.page, 12))

    expect(visitor.region("Who had it").get_by_role("listitem")).to_have_text([re.compile(rf"{BATCH}\d.* to \d")])
    assert visitor.interactions == 3


def test_what_changed_before_this_alert(visitor):
    visitor.open("Alerts")
    alert = visitor.page.get_by_role("article").filter(has_text="cpuset-drift").filter(has_text=LOGGER)
    visitor.click(alert.get_by_text("What changed before"))

    expect(alert.locator(".event-list")).to_contain_text(re.compile(f"{LOGGER}.*{BATCH}"))
    assert visitor.interactions == 2


def test_the_box_by_keyboard_through_no_match_and_a_failure_to_an_ended_pod(visitor, expected_errors):
    page, box = visitor.page, visitor.box
    visitor.open("Findings")
    page.keyboard.press("/")
    page.keyboard.press("ArrowDown")
    expect(page.get_by_role("option", selected=True)).to_contain_text("Which nodes are out of CPUs?")
    box.fill("nothing")
    expect(page.get_by_role("search")).to_contain_text("No node, pod, namespace or finding matches “nothing”.")

    expected_errors.append("Failed to load resource")
    page.route("**/search/*", lambda route: route.abort())
    box.fill("nightly cpu 4")
    expect(page.get_by_role("search")).to_contain_text("Could not load the results.")
    page.unroute("**/search/*")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("batch/nightly")
    expect(page.get_by_role("main")).to_contain_text("As it was at")

    page.keyboard.press("Control+k")
    visitor.press("Enter", after="edge-1 cpu 12")
    expect(visitor.region("CPU detail")).to_contain_text("CPU 12")
