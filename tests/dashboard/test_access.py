"""The dashboard is closed by default."""

import pytest
from django.test import Client
from django.utils import timezone

from dashboard.accounts.credentials import LINK_LIFETIME, create_link, create_token
from dashboard.accounts.models import SignInLink, Token, User

SESSION = "/api/v1/session/"
NODES = "/api/v1/nodes/"


@pytest.fixture
def browser():
    client = Client(enforce_csrf_checks=True)
    client.get(SESSION)
    return client


def sign_in(browser, headers=None, **fields):
    headers = {"X-CSRFToken": browser.cookies["coreatlas_csrftoken"].value, **(headers or {})}
    return browser.post(SESSION, fields, "application/json", headers=headers)


def link_secret():
    return create_link("http://testserver").partition("#")[2]


@pytest.mark.parametrize(
    "path",
    [
        "/healthz",
        "/readyz",
        "/",
        "/nodes/edge-07.example.org",
        "/static/app.js",
        "/pods/telco/upf",
        "/docs/findings/cpuset-drift",
    ],
)
def test_what_holds_no_data_is_open(client, path):
    assert client.get(path).status_code == 200


@pytest.mark.parametrize("header", ["", "Bearer", "Bearer wrong", "Bearer é", "Basic YTpi"])
def test_without_credentials_the_answer_is_401_in_json(client, header):
    reply = client.get(NODES, headers={"Authorization": header})

    assert (reply.status_code, list(reply.json())) == (401, ["detail"])


def test_a_revoked_token_and_a_stored_hash_open_nothing(client):
    secret = create_token("t", "admin")
    stored = Token.objects.get().secret_hash
    assert client.get(NODES, headers={"Authorization": f"Bearer {stored}"}).status_code == 401

    Token.objects.all().delete()
    assert client.get(NODES, headers={"Authorization": f"Bearer {secret}"}).status_code == 401


def test_a_link_works_once(browser):
    secret = link_secret()

    assert sign_in(browser, link=secret).json()["user"]["role"] == "admin"
    assert browser.get(NODES).status_code == 200
    assert "used already" in sign_in(browser, link=secret).json()["detail"]


def test_a_link_expires_after_15_minutes(browser):
    earliest = timezone.now() + LINK_LIFETIME
    secret = link_secret()
    assert LINK_LIFETIME.total_seconds() == 900
    assert earliest <= SignInLink.objects.get().expires_at <= timezone.now() + LINK_LIFETIME

    SignInLink.objects.update(expires_at=timezone.now())
    assert sign_in(browser, link=secret).status_code == 400


def test_a_password_signs_in_and_out(browser):
    User.objects.create_user("on-call", password=" a phrase ")
    assert sign_in(browser, username="on-call", password="a phrase").status_code == 400
    assert list(sign_in(browser, username="on-call").json()) == ["password"]

    session = sign_in(browser, username="on-call", password=" a phrase ").json()
    assert (session["user"], session["data_dir"]) == ({"name": "on-call", "role": "viewer", "namespaces": None}, None)

    assert browser.delete(SESSION).status_code == 403
    browser.delete(SESSION, headers={"X-CSRFToken": browser.cookies["coreatlas_csrftoken"].value})
    assert browser.get(NODES).status_code == 401


def test_djangos_superuser_is_an_admin(browser):
    User.objects.create_superuser("root", password="a phrase")

    assert sign_in(browser, username="root", password="a phrase").json()["user"]["role"] == "admin"


@pytest.mark.parametrize("headers", [{"X-CSRFToken": ""}, {"Origin": "http://other.example"}])
def test_another_site_cannot_sign_a_browser_in(browser, headers):
    assert sign_in(browser, headers, link=link_secret()).status_code == 403
    assert SignInLink.objects.count() == 1


@pytest.mark.parametrize("body", ["", "[]", "{", pytest.param("[" * 100_000, id="nested"), '{"link": "\\u0000"}'])
def test_a_malformed_sign_in_is_a_400(client, body):
    assert client.post(SESSION, body, "application/json").status_code == 400
