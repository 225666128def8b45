"""Two replicas on PostgreSQL and Redis, of which only the first believes a proxy."""

import secrets
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
import pytest
from django.core.exceptions import ImproperlyConfigured

from coreatlas.client import ApiError, Client
from dashboard.signin.configuration import read_trusted_proxies
from tests.support.needs import REPOSITORY
from tests.support.servers import Server, clean_environment, run_command
from tests.support.services import running_redis

CSRF = "a" * 32


@pytest.fixture(scope="module")
def production(postgresql, tmp_path_factory):
    folder = tmp_path_factory.mktemp("production")
    with running_redis(folder) as redis_url:
        yield {
            "COREATLAS_DATABASE_URL": postgresql.new_database(),
            "COREATLAS_REDIS_URL": redis_url,
            "COREATLAS_SECRET_KEY": secrets.token_hex(32),
        }


@pytest.fixture(scope="module")
def replicas(production, tmp_path_factory):
    with ExitStack() as stack:
        servers = []
        for proxies in ("127.0.0.0/8, 10.0.0.1", ""):
            servers.append(Server(tmp_path_factory.mktemp("replica"), **production, COREATLAS_TRUSTED_PROXIES=proxies))
            stack.callback(servers[-1].close)
            servers[-1].start()
        yield servers


def sign_in(server, forwarded_for, **body):
    headers = {"X-Forwarded-For": forwarded_for, "X-CSRFToken": CSRF, "Cookie": f"coreatlas_csrftoken={CSRF}"}
    return httpx.post(f"{server.url}/api/v1/session/", json=body, headers=headers, trust_env=False, timeout=120)


def test_guesses_sent_together_to_both_share_one_count(replicas):
    def guess(number):
        # The second replica must ignore the header, which differs each time.
        address = f"192.0.2.{number}" if number % 2 else "127.0.0.1"
        return sign_in(replicas[number % 2], address, username="admin", password="wrong").status_code

    with ThreadPoolExecutor(12) as threads:
        assert Counter(threads.map(guess, range(12))) == {400: 5, 429: 7}


def test_a_session_holds_on_both_and_its_address_is_the_one_that_a_trusted_proxy_saw(replicas):
    replies = [sign_in(each, "203.0.113.9, 192.0.2.7, 10.0.0.1", link=each.link.partition("#")[2]) for each in replicas]

    log = httpx.get(f"{replicas[1].url}/api/v1/audit/", cookies=replies[0].cookies, trust_env=False, timeout=60).json()
    assert [entry["address"] for entry in log["results"] if entry["outcome"] == "done"] == ["127.0.0.1", "192.0.2.7"]


def test_https_to_a_plain_port_is_explained(replicas):
    with Client(replicas[0].url.replace("http", "https")) as client, pytest.raises(ApiError, match="not speak TLS"):
        client.node("a")


def test_replicas_need_one_key(production, tmp_path):
    result = run_command("serve", "--port", 0, "--data-dir", tmp_path, **{**production, "COREATLAS_SECRET_KEY": ""})

    assert (result.returncode, len(result.stderr.splitlines())) == (2, 1)
    assert "the same COREATLAS_SECRET_KEY" in result.stderr


def test_djangos_deployment_checks_are_clean_and_probes_need_no_tls(production, tmp_path):
    script = """
from django.core.management import call_command
from django.test import Client
call_command("check", deploy=True, fail_level="DEBUG")
print([Client().get(path, HTTP_HOST="10.1.2.3:8000").status_code for path in ("/healthz", "/api/v1/session/")])
"""
    public = {"COREATLAS_PUBLIC_URL": "https://atlas.example", "COREATLAS_DATA_DIR": str(tmp_path)}
    command = [sys.executable, REPOSITORY / "manage.py", "shell", "--verbosity=0", "-c", script]
    result = subprocess.run(command, env=clean_environment(**production, **public), capture_output=True, text=True)

    assert result.stdout == "System check identified no issues (3 silenced).\n[200, 200]\n", result.stderr


def test_trusted_proxies_are_addresses_or_networks(monkeypatch):
    monkeypatch.setenv("COREATLAS_TRUSTED_PROXIES", "10.1.2.3/8, fd00::1,")
    assert read_trusted_proxies() == ["10.0.0.0/8", "fd00::1/128", "::ffff:10.0.0.0/104"]

    monkeypatch.setenv("COREATLAS_TRUSTED_PROXIES", "nginx")
    with pytest.raises(ImproperlyConfigured, match="COREATLAS_TRUSTED_PROXIES: 'nginx'"):
        read_trusted_proxies()
