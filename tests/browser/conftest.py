import re

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import DESKTOP, PATIENCE_MS, running_chromium
from tests.browser.pages import mark_load, sign_in, wait_until_loaded
from tests.support.servers import Server

_REPORT_VIOLATIONS = """addEventListener("securitypolicyviolation", (event) =>
  reportViolation(`${event.effectiveDirective} ${event.blockedURI}`))"""


# Playwright keeps an event loop running in this thread, under which Django refuses queries: end it with this package.
@pytest.fixture(scope="package")
def browser():
    with running_chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def server_settings():
    return {}


@pytest.fixture(scope="module")
def server(tmp_path_factory, server_settings):
    """One dashboard for all the tests of a file."""
    server = Server(tmp_path_factory.mktemp("server"), **server_settings)
    try:
        yield server.start()
    finally:
        server.close()
    assert "Traceback" not in server.process.output


@pytest.fixture
def expected_errors():
    """Patterns for the console errors that a test provokes. Chromium logs every request that fails or is refused."""
    return []


@pytest.fixture
def violations():
    """What the content security policy has blocked, as a directive and an address."""
    return []


@pytest.fixture
def page(browser, serve, expected_errors, violations):
    """A fresh browser tab, which fails the test on a console error or a breach of the content security policy.

    It closes before the servers that it asks for.
    """
    context = browser.new_context(viewport=DESKTOP, ignore_https_errors=True)
    context.set_default_timeout(PATIENCE_MS)
    context.expose_function("reportViolation", lambda text: violations.append(text))
    context.add_init_script(_REPORT_VIOLATIONS)
    page = context.new_page()
    errors = []
    context.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.on("pageerror", lambda error: errors.append(str(error)))
    yield page
    context.close()
    assert violations == []
    assert [error for error in errors if not any(re.search(pattern, error) for pattern in expected_errors)] == []


@pytest.fixture(scope="module")
def cookies(browser, server):
    """An admin's session on the file's dashboard."""
    with browser.new_context() as context:
        sign_in(context.new_page(), server)
        return context.cookies()


@pytest.fixture
def signed_in(page, cookies):
    page.context.add_cookies(cookies)
    return page


@pytest.fixture
def show_node(signed_in, server, host):
    """Streams `host` to the file's dashboard, under a name that no other test has, and opens its page."""
    agents = []

    def show():
        name = f"edge-{len(server.processes)}.example"
        agents.append(server.start_agent(host.root, name))
        _go_to_node(signed_in, server, name)

    yield show
    for agent in agents:
        agent.stop()
        assert "Traceback" not in agent.output


def _go_to_node(page, server, name):
    page.goto(f"{server.url}/nodes/{name}")
    expect(page.get_by_role("heading", name=name, exact=True)).to_be_visible()
    wait_until_loaded(page)
    mark_load(page)


@pytest.fixture
def open_node(page, serve, host):
    """Streams `host` to a new dashboard and opens its page. Returns the dashboard. `show_node` costs less."""

    def open_page(**settings):
        server = serve(**settings)
        server.start_agent(host.root, "edge-07.example")
        sign_in(page, server)
        _go_to_node(page, server, "edge-07.example")
        return server

    return open_page
