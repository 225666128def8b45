from playwright.sync_api import expect

from tests.browser.pages import PASSWORD, choose_in_account_menu, connection, sign_in, submit_password


def test_a_link_signs_in_once(page, server, expected_errors):
    expected_errors.extend(["status of 40[01]", "WebSocket connection"])  # Also what is under way as it signs out.
    sign_in(page, server)
    expect(page).to_have_url(f"{server.url}/")

    page.goto(server.link)
    expect(connection(page)).to_have_text("Live")

    choose_in_account_menu(page, "Sign out")
    expect(page.get_by_text("coreatlas login-link")).to_be_visible()
    page.goto(server.link)
    expect(page.get_by_role("alert")).to_contain_text("used already")
    expect(page).to_have_url(f"{server.url}/signin")

    # Only the fragment differs, so the browser does not load the page again.
    page.goto(server.run("login-link"))
    expect(connection(page)).to_have_text("Live")


def test_a_password_opens_the_page_that_was_asked_for(page, server, host, expected_errors):
    expected_errors.append("status of 400")
    server.run("user", "set", "ada", "--role", "viewer", stdin=PASSWORD)
    server.start_agent(host.root, "edge-07")
    address = f"{server.url}/nodes/edge-07?cpu=9"
    page.goto(address)

    submit_password(page, "ada", "a guess")
    expect(page.get_by_role("alert")).to_contain_text("wrong")
    submit_password(page, "ada", PASSWORD)

    expect(page.get_by_role("region", name="CPU detail")).to_contain_text("telco/upf/app")
    expect(page).to_have_url(address)


def test_a_session_that_ended_while_disconnected_asks_to_sign_in(page, serve, expected_errors):
    expected_errors.extend(["WebSocket connection", "net::ERR_", "status of 401"])
    server = serve()
    sign_in(page, server)

    server.stop()
    page.context.clear_cookies()
    server.start()

    expect(page.get_by_label("Password")).to_be_visible()
