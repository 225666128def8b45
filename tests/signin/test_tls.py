"""A dashboard under a private authority and a path prefix, and everything that talks to it."""

import re
import socket
import ssl
from contextlib import contextmanager
from types import SimpleNamespace

import httpx
import pytest
from cryptography.hazmat.primitives.serialization import BestAvailableEncryption

from coreatlas import streaming
from coreatlas.certificate import Certificate
from coreatlas.client import ApiError, Client
from coreatlas.options import CommandError
from nodeagent.trust import read_authorities
from tests.support.certificates import Authority
from tests.support.servers import Process, run_command, wait_for
from tests.support.services import free_port

AGENT_TOKEN = "a-shared-token-of-some-length"


@contextmanager
def running(folder, *arguments, **variables):
    process = Process(folder, arguments, variables)
    try:
        yield process
    finally:
        process.stop()
    assert "Traceback" not in process.output


@pytest.fixture(scope="module")
def dashboard(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("tls"), free_port()
    authority, url = Authority(folder), f"https://localhost:{port}/tools/atlas"
    chain, key = authority.issue("localhost")
    store = {"COREATLAS_DATA_DIR": str(folder / "data"), "COREATLAS_PUBLIC_URL": url}
    flags = ("--port", port, "--tls-cert", chain, "--tls-key", key, "--demo", 1, "--no-local-agent")
    with running(folder, "serve", *flags, **store, COREATLAS_AGENT_TOKEN=AGENT_TOKEN) as process:
        link = wait_for(lambda: re.search(r"https\S+signin#(\S+)\n", process.output))
        (folder / "token").write_text(run_command("token", "create", "reader", "--role", "viewer", **store).stdout)
        yield SimpleNamespace(
            url=url, port=port, authority=authority, key=key, link=link, process=process, token_file=folder / "token"
        )


def node_names(dashboard):
    with Client(dashboard.url, dashboard.token_file.read_text(), ca_file=dashboard.authority.file) as client:
        return {node.name for node in client.nodes()}


def test_agents_inside_and_outside_stream(dashboard, host, tmp_path):
    wait_for(lambda: node_names(dashboard), "the demo's node")
    flags = ("--server", dashboard.url, "--ca-file", dashboard.authority.file)

    with running(tmp_path, "agent", *flags, "--root", host.root, "--node", "edge-1", COREATLAS_TOKEN=AGENT_TOKEN):
        wait_for(lambda: "edge-1" in node_names(dashboard))
    with running(tmp_path, "simulate", *flags, "--nodes", 2, COREATLAS_TOKEN=AGENT_TOKEN):
        wait_for(lambda: len(node_names(dashboard)) >= 3)


def test_the_printed_link_signs_in_with_secure_cookies(dashboard):
    assert dashboard.link[0].startswith(f"{dashboard.url}/signin#")
    trust = ssl.create_default_context(cafile=dashboard.authority.file)
    with httpx.Client(base_url=dashboard.url, verify=trust, trust_env=False, timeout=60) as browser:
        browser.get("api/v1/session/")
        headers = {"X-CSRFToken": browser.cookies["coreatlas_csrftoken"], "Referer": dashboard.url}
        reply = browser.post("api/v1/session/", json={"link": dashboard.link[1]}, headers=headers)

    assert reply.json()["user"]["role"] == "admin"
    assert reply.headers["Strict-Transport-Security"] == "max-age=15552000"
    assert {(cookie.secure, cookie.path) for cookie in browser.cookies.jar} == {(True, "/tools/atlas")}


@pytest.mark.parametrize("command", [("get", "nodes"), ("fit", "--cpus", 2), ("agent",), ("simulate", "--nodes", 1)])
def test_a_command_says_what_is_wrong_with_the_trust(dashboard, cli, tmp_path, monkeypatch, command):
    monkeypatch.setattr(streaming, "start_agent_logging", lambda: None)  # It would outlast the test.

    def ask(url, *ca_file):
        return cli(*command, "--server", url, "--token-file", dashboard.token_file, *ca_file)

    def last_line(result):
        assert result.status == 2
        return result.err.splitlines()[-1]

    right, by_address = ("--ca-file", dashboard.authority.file), dashboard.url.replace("localhost", "127.0.0.1")
    assert "give its authority's certificate as --ca-file" in last_line(ask(dashboard.url))
    assert "is not trusted" in last_line(ask(dashboard.url, "--ca-file", Authority(tmp_path, "other").file))
    assert "is for another name" in last_line(ask(by_address, *right))
    assert ask(dashboard.url, "--ca-file", dashboard.key).is_refusal("holds no certificate")
    assert ask(dashboard.url, "--ca-file", tmp_path / "none").is_refusal("No such file")
    assert ask(dashboard.url.replace("https", "http"), *right).is_refusal("needs an https:// address")
    if command[0] in ("get", "fit"):
        assert ask(dashboard.url, *right).status == 0


def test_a_renewed_certificate_is_presented_without_a_restart(dashboard):
    def presented_names():
        with socket.create_connection(("127.0.0.1", dashboard.port)) as plain:
            trust = read_authorities(str(dashboard.authority.file))
            with trust.wrap_socket(plain, server_hostname="localhost") as connection:
                return [name for _, name in connection.getpeercert()["subjectAltName"]]

    dashboard.authority.issue("localhost", days=-1)
    with pytest.raises(ApiError, match="is not valid now"):
        node_names(dashboard)
    dashboard.authority.issue("localhost", "renewed.example")
    assert presented_names() == ["localhost", "renewed.example"]
    dashboard.key.write_text("")
    assert presented_names() == ["localhost", "renewed.example"]
    assert "keeping the earlier certificate" in dashboard.process.output


@pytest.mark.parametrize(
    "save",
    [
        pytest.param(lambda pem: pem.replace("\n", "\r\n").encode("utf-8-sig"), id="windows"),
        pytest.param(lambda pem: pem.encode("utf-16"), id="powershell"),
        pytest.param(lambda pem: f"# Autorité\n{pem}".replace("\n", "\n    ").encode(), id="pasted from YAML"),
        pytest.param(ssl.PEM_cert_to_DER_cert, id="DER"),
    ],
)
def test_a_ca_file_reads_as_people_save_it(tmp_path, save):
    file = Authority(tmp_path).file
    file.write_bytes(save(file.read_text()))

    assert [each["subject"] for each in read_authorities(str(file)).get_ca_certs()] == [
        ((("commonName", "authority"),),)
    ]


def test_bad_server_files_are_named(tmp_path):
    authority = Authority(tmp_path)
    chain, key = authority.issue("localhost")
    (damaged := tmp_path / "damaged").write_text(chain.read_text().replace("\n", "\nAAA", 3))
    cases = {
        "cannot read .*none: No such file": (tmp_path / "none", key),
        "holds no certificate": (key, chain),
        "holds no private key": (chain, chain),
        "is not the key of": (chain, authority.issue("localhost", stem="other")[1]),
        "has a passphrase": authority.issue("localhost", stem="locked", encryption=BestAvailableEncryption(b"pass")),
        "damaged with": (damaged, key),
    }
    for cause, files in cases.items():
        with pytest.raises(CommandError, match=cause):
            Certificate(*files)


@pytest.mark.parametrize(
    ("names", "is_only_local", "printed"),
    [
        (["atlas.example", "127.0.0.1"], False, "127.0.0.1"),
        (["atlas.example", "localhost"], True, "localhost"),
        (["*.example", "atlas.example"], False, "atlas.example"),
        (["atlas.example"], True, "127.0.0.1"),
        (["*.example"], False, "127.0.0.1"),
    ],
)
def test_links_use_a_name_of_the_certificate_that_reaches_the_listener(tmp_path, names, is_only_local, printed):
    assert Certificate(*Authority(tmp_path).issue(*names)).name_for("127.0.0.1", is_only_local) == printed
