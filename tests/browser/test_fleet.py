import shlex
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from tests.browser.pages import UPF, expect_lit, sign_in, was_reloaded
from tests.support.hosts import Host
from tests.support.servers import wait_for

COLOUR_AT = """([x, y]) => {
  const canvas = document.querySelector("canvas"), { left, top } = canvas.getBoundingClientRect();
  const copy = new OffscreenCanvas(1, 1).getContext("2d");
  copy.drawImage(canvas, Math.round(left - x), Math.round(top - y));
  return "#" + [...copy.getImageData(0, 0, 1, 1).data.slice(0, 3)].map((v) => v.toString(16).padStart(2, 0)).join("");
}"""
NOTE_NODES = """window.seenNodes = [];
const set = Map.prototype.set;
Map.prototype.set = function (key, value) {
  if (value?.owners && "in_gap" in value) window.seenNodes.push(new WeakRef(value));
  return set.call(this, key, value);
};"""


def tile(page, name):
    return page.locator(f'a[data-node="{name}"]')


def the_map(page):
    return page.get_by_role("application", name="Map of the fleet")


def lit(page):
    return page.locator("a[data-node]:not([data-dimmed])")


def search(page, text):
    page.get_by_role("search").locator("input").fill(text)
    page.keyboard.press("Escape")


def expect_colour(page, point, name):
    wanted = page.evaluate("name => getComputedStyle(document.documentElement).getPropertyValue(name)", f"--{name}")
    wait_for(lambda: page.evaluate(COLOUR_AT, point) == wanted, f"the colour {name}")


def view_after(page, action):
    """How many tiles wide the view is and where, once the address has followed the action."""
    before = page.url
    action()
    page.wait_for_url(lambda url: url != before)
    name, across, *offset = parse_qs(urlsplit(page.url).query).get("view", [":inf"])[0].split(":")
    return float(across), name, offset


def test_an_empty_dashboard_says_how_to_connect_an_agent(page, serve, host):
    server = serve()
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    sign_in(page, server)
    data_dir = shlex.quote(str(server.data_dir))
    expect(page.get_by_text(f"token create agents --role agent --data-dir {data_dir} > agent.token")).to_be_visible()

    expect(page.get_by_text("helm install")).to_contain_text(f"--set agent.server={server.url}")
    page.get_by_role("button", name="One machine").click()
    expect(page.get_by_text("helm install")).to_have_count(0)
    page.get_by_role("button", name="Copy").last.click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied == f"coreatlas agent --server {server.url} --token-file agent.token"

    server.start_agent(host.root, "first")
    expect(tile(page, "first")).to_be_visible()
    assert not was_reloaded(page)


def test_a_fault_moves_no_node_and_a_search_dims_the_rest(page, serve, host, tmp_path):
    server = serve(COREATLAS_SETTLE_SECONDS="0")
    server.start_agent(Host(tmp_path / "idle").root, "alpha")
    server.start_agent(host.root, "beta")
    sign_in(page, server)
    expect(lit(page)).to_have_count(2)
    places = [tile(page, name).bounding_box() for name in ("alpha", "beta")]

    host.set_cpuset(UPF, "1-2,9")
    expect(tile(page, "beta")).to_have_attribute("data-mark", "critical")
    expect(page.get_by_role("region", name="Needs attention")).to_contain_text("but its cgroup allows 1-2,9")
    for query, found in (("alp", ["alpha"]), ("cpuset-drift", ["beta"]), ("nothing", []), ("telco/upf", ["beta"])):
        search(page, query)
        expect(lit(page)).to_contain_text(found)
        expect(lit(page)).to_have_count(len(found))
    assert [tile(page, name).bounding_box() for name in ("alpha", "beta")] == places

    page.reload()
    expect(page.get_by_role("region", name="Matches")).to_contain_text("telco/upf · 2 CPUs")
    tile(page, "beta").click()
    page.mouse.move(0, 0)
    expect_lit(page, [1, 2, 9])
    page.go_back()
    search(page, "")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Table").click()
    expect(page.get_by_role("rowheader")).to_have_text(["beta", "alpha"])


def test_the_page_lets_go_of_the_fleet_that_it_began_with(page, serve, host):
    server = serve(COREATLAS_SETTLE_SECONDS="0")
    server.start_agent(host.root, "edge-07")
    wait_for(lambda: server.get("nodes/edge-07/").is_success, "the node")
    page.add_init_script(NOTE_NODES)
    sign_in(page, server)
    expect(tile(page, "edge-07")).to_be_visible()
    first = page.evaluate("seenNodes.length")

    for cpus in ("1-2,9", "1,3,9"):
        host.set_cpuset(UPF, cpus)
        expect(page.get_by_role("region", name="Needs attention")).to_contain_text(f"but its cgroup allows {cpus}")

    def are_gone():
        page.request_gc()
        return page.evaluate("first => !seenNodes.slice(0, first).some((node) => node.deref())", first)

    assert first > 0
    wait_for(are_gone, "the first nodes to be collected")


def test_a_cpu_is_drawn_in_its_colour_and_names_its_holder(page, serve, host):
    server = serve()
    server.start_agent(host.root, "edge-07")
    sign_in(page, server)
    box = tile(page, "edge-07").bounding_box()
    tooltip = page.get_by_role("tooltip")

    def is_on_cpu_1(point):
        page.mouse.move(*point)
        return "CPU 1 ·" in tooltip.inner_text()

    row = ([box["x"] + x, box["y"] + 100] for x in range(20, int(box["width"]), 10))
    x, y = next(filter(is_on_cpu_1, row))
    expect(tooltip).to_contain_text("CPU 1 · telco/upf")
    expect_colour(page, [x + 1, y], "exclusive")
    for mode, colour in (("owner", "owner-0"), ("free", "shared")):
        page.get_by_role("group", name="Colour by").get_by_role("button", name=mode).click()
        expect_colour(page, [x + 1, y], colour)
    light = page.evaluate(COLOUR_AT, [x + 1, y])
    page.emulate_media(color_scheme="dark")
    wait_for(lambda: page.evaluate(COLOUR_AT, [x + 1, y]) != light, "the dark theme")
    expect_colour(page, [x + 1, y], "shared")


def test_the_map_zooms_and_pans_in_every_way_and_keeps_its_view_in_the_address(page, serve):
    sign_in(page, serve("--demo", 8))
    expect(page.locator("a[data-node]", has_text="simulated")).to_have_count(8)
    expect(page.get_by_text("Simulated fleet")).to_be_visible()
    devtools = page.context.new_cdp_session(page)

    def drag():
        page.mouse.down()
        page.mouse.move(380, 500, steps=3)
        page.mouse.up()

    def pinch():
        for kind, apart in (("touchStart", 40), ("touchMove", 60), ("touchMove", 80), ("touchEnd", 0)):
            fingers = [{"x": 500 + side * apart, "y": 550, "id": side + 1} for side in (-1, 1) if apart]
            devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})

    page.mouse.move(500, 550)
    wheeled = view_after(page, lambda: page.mouse.wheel(0, -200))
    dragged = view_after(page, drag)
    assert (dragged[0], dragged != wheeled, urlsplit(page.url).path) == (wheeled[0], True, "/")
    pinched = view_after(page, pinch)
    assert 1.9 < wheeled[0] / pinched[0] < 2.1
    across, name, _ = view_after(page, page.get_by_role("button", name="Zoom out").click)
    assert 1.9 < across / pinched[0] < 2.1

    place = tile(page, name).bounding_box()
    page.reload()
    assert all(abs(length - place[side]) <= 2 for side, length in tile(page, name).bounding_box().items())

    assert view_after(page, lambda: the_map(page).press("0"))[0] == float("inf")
    page.get_by_label("Group by").select_option(label="nothing")
    names = sorted(link.get_attribute("data-node") for link in lit(page).all())
    for key in ("ArrowRight", "ArrowRight"):
        the_map(page).press(key)
    expect(page.get_by_role("tooltip")).to_contain_text(names[1])
    the_map(page).press("Enter")
    expect(page.get_by_role("heading", name=names[1])).to_be_visible()
    expect(page.get_by_text("Simulated", exact=True)).to_be_visible()
