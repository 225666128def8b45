"""npm's oidc-provider on a free loopback port, under a private authority."""

import json
import shutil
import ssl
import subprocess
from contextlib import contextmanager
from pathlib import Path

import httpx

from tests.support.certificates import Authority
from tests.support.needs import require
from tests.support.servers import wait_for
from tests.support.services import free_port

_HERE = Path(__file__).parent
SECRET = "a secret: with+odd/characters%"


class Provider:
    def __init__(self, folder):
        self.folder, self.port, self.authority = folder, free_port(), Authority(folder)
        self.variables = {
            "COREATLAS_OIDC_ISSUER": f"https://localhost:{self.port}",
            "COREATLAS_OIDC_CLIENT_ID": "coreatlas",
            "COREATLAS_OIDC_CLIENT_SECRET": SECRET,
            "COREATLAS_OIDC_CA_FILE": str(self.authority.file),
        }

    def set_account(self, subject, **claims):
        (self.folder / "accounts.json").write_text(json.dumps({subject: claims}))

    def visit(self, url, subject):
        """Sign in as a browser would, and return the address that it is sent back to. No subject cancels."""
        trust = ssl.create_default_context(cafile=self.authority.file)
        with httpx.Client(verify=trust, trust_env=False, timeout=60) as browser:
            page = browser.get(url).next_request.url
            resume = browser.post(page, data={"subject": subject}).next_request.url
            return browser.get(resume).headers["Location"]


@contextmanager
def running_provider(folder, *dashboard_urls, secret_method="client_secret_basic"):
    node = require(shutil.which("node"), "Node.js")
    require((_HERE / "node_modules/oidc-provider").is_dir(), "oidc-provider (npm ci in tests/support/oidc)")
    provider = Provider(folder)
    certificate, key = provider.authority.issue("localhost", "127.0.0.1")
    returns = {"redirect_uris": [f"{url}/oidc/callback" for url in dashboard_urls]}
    clients = [
        {"client_id": "coreatlas", "client_secret": SECRET, "token_endpoint_auth_method": secret_method, **returns},
        {"client_id": "public", "token_endpoint_auth_method": "none", **returns},
    ]
    files = {"certificate": str(certificate), "key": str(key)}
    options = json.dumps(
        {"port": provider.port, "clients": clients, "clientAuthMethods": [secret_method, "none"], **files}
    )
    log = folder / "provider.log"
    with (
        log.open("w") as output,
        subprocess.Popen([node, _HERE / "provider.js", options], cwd=folder, stdout=output, stderr=output) as process,
    ):
        try:
            wait_for(lambda: process.poll() is not None or "listening" in log.read_text(), "the provider")
            assert process.poll() is None, log.read_text()
            yield provider
        finally:
            process.terminate()
