import shlex

from playwright.sync_api import expect

from tests.browser.pages import UPF, expect_lit, sign_in, was_reloaded
from tests.support.hosts import Host

IS_PAINTED = "canvas => canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean)"


def names(page):
    return page.locator("a[data-node] .tile-name")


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
    expect(names(page)).to_have_text(["first"])
    assert not was_reloaded(page)


def test_the_worst_node_comes_first_and_search_finds_it(page, serve, host, tmp_path):
    server = serve(COREATLAS_SETTLE_SECONDS="0")
    server.start_agent(Host(tmp_path / "idle").root, "alpha")
    server.start_agent(host.root, "beta")
    sign_in(page, server)
    expect(names(page)).to_have_text(["alpha", "beta"])

    host.set_cpuset(UPF, "1-2,9")
    expect(names(page)).to_have_text(["beta", "alpha"])
    expect(page.get_by_role("region", name="Needs attention")).to_contain_text("cpuset-drift")

    page.keyboard.type("/alp")
    expect(page.get_by_role("searchbox")).to_have_value("alp")
    expect(names(page)).to_have_text(["alpha"])
    for query, found in (("cpuset-drift", ["beta"]), ("nothing", []), ("telco/upf", ["beta"])):
        page.get_by_role("searchbox").fill(query)
        expect(names(page)).to_have_text(found)

    page.reload()
    names(page).click()
    page.mouse.move(0, 0)
    expect_lit(page, [1, 2, 9])
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("telco/upf")


def test_simulated_nodes_are_drawn_and_labelled(page, serve):
    sign_in(page, serve("--demo", 3))
    expect(page.locator("a[data-node]").get_by_title("Simulated", exact=True)).to_have_count(3)
    expect(page.locator("canvas")).to_have_count(3)
    assert page.locator("canvas").first.evaluate(IS_PAINTED)

    names(page).first.click()

    expect(page.get_by_text("Simulated", exact=True)).to_be_visible()
