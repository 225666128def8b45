from playwright.sync_api import expect

from tests.browser.pages import choose_in_account_menu, sign_in


def test_the_api_page_lists_its_operations_and_needs_no_internet(page, serve):
    server = serve()
    sign_in(page, server)
    requested = []
    page.on("request", lambda request: requested.append(request.url))

    choose_in_account_menu(page, "API")

    expect(page.get_by_text("Every change, in order")).to_be_visible()
    page.get_by_text("The node document", exact=True).first.click()
    expect(page.get_by_text("Answer as of this moment")).to_be_visible()
    assert [url for url in requested if not url.startswith((f"{server.url}/", "data:", f"blob:{server.url}/"))] == []
