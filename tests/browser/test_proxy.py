"""Under a path prefix and TLS, behind the manual's nginx."""

import re
import ssl
from contextlib import ExitStack

import httpx
import pytest
from playwright.sync_api import expect

from tests.browser.pages import UPF, choose_in_account_menu, connection, row
from tests.support.proxies import manual_block, running_nginx
from tests.support.servers import Process, Server, wait_for
from tests.support.services import free_port


class ProxiedServer(Server):
    """`url` is the dashboard's own address, and `public` the proxy's."""

    def __init__(self, folder):
        self.proxy_port = free_port()
        self.public = f"https://127.0.0.1:{self.proxy_port}/atlas"
        super().__init__(folder, COREATLAS_PUBLIC_URL=self.public, COREATLAS_TRUSTED_PROXIES="127.0.0.1")

    def start(self):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.process = self.spawn("serve", "--port", self.port, *self._arguments)
        self.link = wait_for(lambda: re.search(r"(\S+signin#\S+)\n", self.process.output), "a sign-in link")[1]
        return self


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = ProxiedServer(tmp_path_factory.mktemp("proxied"))
    try:
        yield server.start()
    finally:
        server.close()
    assert "Traceback" not in server.process.output


@pytest.mark.parametrize("ending", ["", "/"], ids=["prefix-kept", "prefix-stripped"])
def test_pages_api_and_agents_work_through_nginx(page, server, host, tmp_path, expected_errors, ending):
    expected_errors.extend(["status of 401", "WebSocket connection"])  # What is under way as it signs out.
    public, name = server.public, f"edge-{len(ending)}"
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.on("websocket", lambda socket: requested.append(socket.url.replace("wss:", "https:")))
    with ExitStack() as stack:
        certificate = stack.enter_context(running_nginx(tmp_path, server.proxy_port, server.url + ending))
        variables = {"COREATLAS_TOKEN": server.token("agent"), "SSL_CERT_FILE": str(certificate)}
        agent = Process(tmp_path, ("agent", "--server", public, "--root", host.root, "--node", name), variables)
        stack.callback(agent.stop)
        stack.callback(page.goto, "about:blank")

        page.goto(server.run("login-link") if ending else server.link)
        expect(connection(page)).to_have_text("Live")
        expect(page).to_have_url(f"{public}/")
        assert {(cookie["path"], cookie["secure"]) for cookie in page.context.cookies()} == {("/atlas", True)}
        page.locator(f'a[data-node="{name}"]').click()
        page.reload()
        expect(page).to_have_url(f"{public}/nodes/{name}")
        expect(row(page, UPF)).to_be_visible()

        page.goto(f"{public}/docs/findings/cpuset-drift")
        page.get_by_role("link", name="Where it is open now").click()
        expect(page.get_by_role("heading", name="Findings", exact=True)).to_be_visible()

        page.goto(f"{public}/api/v1/docs#/fit")  # Without its last slash, so that it is redirected.
        fit = page.locator(".opblock-post", has=page.locator('[data-path="/api/v1/fit/"]'))
        fit.locator(".opblock-summary-control").click()
        fit.get_by_role("button", name="Try it out").click()
        fit.locator("textarea").fill('{"cpus": 1}')
        fit.get_by_role("button", name="Execute").click()
        expect(fit.locator(".live-responses-table")).to_contain_text(name)

        headers = {"Authorization": f"Bearer {server.token('viewer')}"}
        trust = ssl.create_default_context(cafile=certificate)
        client = stack.enter_context(httpx.Client(verify=trust, headers=headers, trust_env=False, timeout=60))
        following = client.get(f"{public}/api/v1/pools/?limit=1").json()["next"]
        assert following.startswith(f"{public}/api/v1/pools/?")
        assert len(client.get(following).json()["results"]) == 1
        assert client.get(f"{public}/static/app.js").headers["Content-Encoding"] == "gzip"

        page.goto(public)
        expect(connection(page)).to_have_text("Live")
        choose_in_account_menu(page, "Sign out")
        expect(page.get_by_label("Password")).to_be_visible()
    assert [url for url in requested if not url.startswith((public, "data:", "blob:"))] == []


def test_probes_agents_and_browsers_can_still_come_directly(page, server, host):
    server.start_agent(host.root, "direct")
    for path in ("healthz", "readyz", "atlas/readyz"):
        assert httpx.get(f"{server.url}/{path}", trust_env=False, timeout=60).status_code == 200
    # Left from before there was a prefix.
    page.context.add_cookies([{"name": "coreatlas_session", "value": "stale" * 6, "url": server.url}])

    page.goto(server.run("login-link").replace(server.public, server.url))
    expect(connection(page)).to_have_text("Live")
    page.goto(f"{server.url}/nodes/direct?cpu=9")

    expect(page.get_by_role("region", name="CPU detail")).to_contain_text(UPF)
    expect(page).to_have_url(f"{server.url}/atlas/nodes/direct?cpu=9")


@pytest.mark.parametrize(
    "path", ["", "static/app.js", "healthz", "metrics", "api/v1/nodes/", "api/v1/docs/", "api/v1/nodes", "nothing"]
)
def test_every_kind_of_response_has_the_policy_that_the_manual_shows(server, path):
    reply = httpx.get(f"{server.url}/{path}", trust_env=False, timeout=60)
    assert reply.headers["Content-Security-Policy"] == manual_block("text")


def test_the_browser_enforces_the_policy_and_the_tests_hear_of_it(page, server, violations, expected_errors):
    expected_errors.append("Content Security Policy")
    page.goto(f"{server.url}/docs/findings/cpuset-drift")

    page.evaluate("document.head.append(Object.assign(document.createElement('script'), {text: 'window.ran = true'}))")

    assert wait_for(lambda: page.evaluate("window.ran") or violations) == ["script-src-elem inline"]
    violations.clear()


def test_browsers_may_keep_the_bundle_but_no_data(server):
    def caching_of(path):
        headers = {"Authorization": f"Bearer {server.token('viewer')}"}
        return httpx.get(f"{server.url}/{path}", headers=headers, trust_env=False, timeout=60).headers["Cache-Control"]

    assert [caching_of(path) for path in ("api/v1/nodes/", "api/v1/pools/?format=csv", "metrics")] == ["no-store"] * 3
    assert "max-age" in caching_of("static/app.js")


def test_an_unreadable_header_is_a_bad_request(server):
    reply = httpx.get(server.url, headers={"Content-Type": "a/b;x*=bogus''%41"}, trust_env=False, timeout=60)
    assert (reply.status_code, reply.json()) == (400, {"detail": "The request's headers cannot be read."})
