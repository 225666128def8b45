import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.pages import sign_in
from tests.support.needs import require
from tests.support.servers import Server

_OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
# This only ends a test that would hang.
_PATIENCE_MS = 60_000
_REPORT_VIOLATIONS = """addEventListener("securitypolicyviolation", (event) =>
  reportViolation(`${event.effectiveDirective} ${event.blockedURI}`))"""


# Playwright keeps an event loop running in this thread, under which Django refuses queries: end it with this package.
@pytest.fixture(scope="package")
def browser():
    executable = require(shutil.which("chromium") or shutil.which("chromium-browser"), "Chromium")
    expect.set_options(timeout=_PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable, args=_OFFLINE)
        yield browser
        browser.close()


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
    context = browser.new_context(viewport={"width": 1440, "height": 900}, ignore_https_errors=True)
    context.set_default_timeout(_PATIENCE_MS)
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


@pytest.fixture
def open_node(page, serve, host):
    """Streams `host` to a new dashboard and opens its page from the fleet. Returns the dashboard."""

    def open_page(**settings):
        server = serve(**settings)
        server.start_agent(host.root, "edge-07.example")
        sign_in(page, server)
        page.locator('a[data-node="edge-07.example"]').click()
        expect(page.get_by_role("heading", name="edge-07.example")).to_be_visible()
        return server

    return open_page
