"""A dashboard with something on every page, and the views of it that are checked and photographed."""

from collections.abc import Callable
from contextlib import contextmanager
from typing import NamedTuple

from playwright.sync_api import expect

from tests.browser.pages import PASSWORD, wait_until_loaded
from tests.support.receivers import Webhook
from tests.support.servers import Server, wait_for

NODE = "sim-ran-01"  # Its cpuset drifts.
SMALLEST_FLEET = 7  # With an exhausted pool to accept.
_NAVIGATE = """(address) => {
  history.pushState(null, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}"""


class Stop(NamedTuple):
    """`shows` is text that only the page's content has, so that nothing is checked while it is empty or loading."""

    address: str
    shows: str
    then: Callable | None = None


def _click(text):
    return lambda page: page.get_by_text(text, exact=True).first.click()


def _open_tables(page):
    for name in ("The timeline", "The map"):
        page.get_by_text(f"{name} as a table").click()


def _search(text, finds):
    def search(page):
        page.get_by_role("combobox", name="Search").fill(text)
        expect(page.get_by_role("option", name=finds).first).to_be_visible()
        expect(page.locator('[aria-busy="true"]')).to_have_count(0)

    return search


STOPS = {
    "fleet": Stop("", "cpuset-drift"),
    "fleet-table": Stop("?show=table", "sim-gen-01"),
    "view-menu": Stop("admin/users", "on-call", _click("View")),
    "search-hints": Stop("admin/tokens", "viewers", _search("", "What is wrong now?")),
    "search": Stop("admin/tokens", "viewers", _search("ran", NODE)),
    "findings": Stop("findings", "Full by design"),
    "alerts": Stop("alerts", NODE),
    "rules": Stop("alerts/rules", "Few CPUs"),
    "rule": Stop("alerts/rules?edit={rule}", "exclusive CPUs are free on"),
    "receivers": Stop("alerts/receivers", "delivered"),
    "silences": Stop("alerts/silences?edit=new", "Kernel upgrade"),
    "fit": Stop("fit?cpus=16", "room for", _click("The map as a table")),
    "capacity": Stop("capacity", NODE),
    "waste": Stop("waste", "core5g"),
    "fit-advice": Stop("fit?cpus=70&selector=pool=ran", "What to move"),
    "preflight": Stop("preflight", "Would move to"),
    "compare": Stop(f"compare?a={NODE}&b=sim-db-01", "differs"),
    "pod": Stop("pods/{pod}", "Where it may run"),
    "node": Stop(f"nodes/{NODE}", "The timeline as a table"),
    "node-selection": Stop(f"nodes/{NODE}?container={{pod}}", "Selected: "),
    "node-tables": Stop("nodes/sim-edge-01?at=-1h&cpu=1&colour=load", "The timeline as a table", _open_tables),
    "node-moments": Stop("nodes/sim-edge-01?compare=-5h", "Findings in between"),
    "node-wall": Stop(f"nodes/{NODE}?wall=1", "cpuset-drift"),
    "users": Stop("admin/users?edit=new", "on-call"),
    "tokens": Stop("admin/tokens", "viewers"),
    "audit": Stop("admin/audit", "on-call"),
    "manual": Stop("docs/findings/cpuset-drift", "cgroup"),
}


class Tour(NamedTuple):
    server: Server
    names: dict[str, str]

    def go(self, page, name):
        stop = STOPS[name]
        address = f"{self.server.url}/{stop.address.format(**self.names)}"
        if stop.address.startswith("docs/") or not page.locator("#app main").count():
            page.goto(address)
        else:
            # By way of no page, so that nothing of the last stop is taken for this one's.
            page.mouse.click(0, 0)
            page.evaluate(_NAVIGATE, f"{self.server.url}/nowhere")
            expect(page.get_by_text("There is no such page")).to_be_visible()
            page.evaluate(_NAVIGATE, address)
        expect(page.get_by_role("main").get_by_text(stop.shows).filter(visible=True).first).to_be_visible()
        wait_until_loaded(page)
        if stop.then:
            stop.then(page)


@contextmanager
def furnished_dashboard(folder, nodes):
    server = Server(folder, "--demo", nodes)
    try:
        with Webhook() as webhook:
            yield Tour(server, _furnish(server.start(), webhook, nodes))
    finally:
        server.close()
    assert "Traceback" not in server.process.output


def _furnish(server, webhook, nodes):
    """Returns the names that the addresses need."""

    def open_finding(code):
        return wait_for(lambda: server.get("findings/", code=code, state="open").json()["results"], code)[0]

    wait_for(lambda: len(server.get("nodes/").json()["results"]) == nodes, "the simulated fleet", 300, pause=0.5)
    server.create("users/", name="on-call", role="operator", password=PASSWORD)
    server.create("receivers/", name="On call", kind="webhook", url=webhook.url, default=True)
    rule = server.create("alert-rules/", name="Few CPUs", condition="free_cpus", below=2)
    server.create("silences/", matchers={"node": "sim-gen-01"}, comment="Kernel upgrade", expires_at="2h")
    server.create(
        "acceptances/", findings=[open_finding("pool-exhausted")["id"]], reason="Full by design", expires_at="30d"
    )
    wait_for(lambda: webhook.requests, "an alert")
    return {"rule": rule["id"], "pod": open_finding("cpuset-drift")["subjects"][0].rpartition("/")[0]}
