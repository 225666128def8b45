"""How the tests find their way around the pages."""

from playwright.sync_api import expect

from tests.support.servers import wait_for

UPF = "telco/upf/app"
WEB = "shop/web/app"
PASSWORD = "correct horse battery"
MARKUP = "<img src=x> & <b>bold</b>"


def sign_in(page, server):
    """Follow the printed link."""
    page.goto(server.link)
    expect(connection(page)).to_have_text("Live")
    mark_load(page)


def wait_until_loaded(page):
    expect(page.locator('.loading, [aria-busy="true"]')).to_have_count(0)


def mark_load(page):
    """Lets `was_reloaded` tell."""
    page.evaluate("window.loadedOnce = true")


def choose_in_account_menu(page, name):
    page.get_by_role("button", name="Account").click()
    page.locator("#account-menu").get_by_text(name, exact=True).click()


def submit_password(page, name, password=PASSWORD):
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Sign in").click()


def save_as(page, kind):
    with page.expect_download() as saved:
        page.get_by_role("button", name=f"Save as {kind}").click()
    return saved.value


def was_reloaded(page):
    return not page.evaluate("window.loadedOnce")


def connection(page):
    return page.get_by_role("banner").get_by_role("status")


def cell(page, cpu):
    return page.locator(f'[data-cpu="{cpu}"]')


def row(page, subject):
    return page.locator(f'[data-subject="{subject}"]')


def tab(page, name):
    return page.get_by_role("main").get_by_role("navigation").get_by_role("link", name=name, exact=True)


def record(page, name):
    return page.get_by_role("row").filter(has=page.get_by_role("rowheader", name=name))


def confirm(within, action):
    within.get_by_role("button", name=f"{action}…").click()
    within.get_by_role("button", name=action, exact=True).click()


def alarms(page):
    return page.locator('[data-mark="critical"], [data-mark="warning"]')


def light_by_pointing(page, target, cpus):
    """Points again if need be, since the history above it may arrive and move the target from under the pointer."""

    def are_lit():
        target.hover()
        lit = page.locator("[data-cpu][data-lit]").evaluate_all("cells => cells.map((cell) => +cell.dataset.cpu)")
        return sorted(lit) == cpus

    wait_for(are_lit, f"CPUs {cpus} to be lit")


def expect_lit(page, cpus):
    expect(page.locator("[data-cpu][data-lit]")).to_have_count(len(cpus))
    for cpu in cpus:
        expect(cell(page, cpu)).to_have_attribute("data-lit", "true")
