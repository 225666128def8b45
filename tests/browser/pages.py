"""How the tests find their way around the pages."""

from playwright.sync_api import expect

UPF = "telco/upf/app"
WEB = "shop/web/app"


def sign_in(page, server):
    """Follow the printed link, and mark the page so that `was_reloaded` can tell."""
    page.goto(server.link)
    expect(connection(page)).to_have_text("Live")
    page.evaluate("window.loadedOnce = true")


def was_reloaded(page):
    return not page.evaluate("window.loadedOnce")


def connection(page):
    return page.get_by_role("banner").get_by_role("status")


def cell(page, cpu):
    return page.locator(f'[data-cpu="{cpu}"]')


def row(page, subject):
    return page.locator(f'[data-subject="{subject}"]')


def alarms(page):
    return page.locator('[data-mark="critical"], [data-mark="warning"]')


def expect_lit(page, cpus):
    expect(page.locator("[data-cpu][data-lit]")).to_have_count(len(cpus))
    for cpu in cpus:
        expect(cell(page, cpu)).to_have_attribute("data-lit", "true")
