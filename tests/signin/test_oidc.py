"""Single sign-on against a real provider."""

from datetime import timedelta
from urllib.parse import parse_qs, urlsplit

import httpx
import pytest
from django.contrib.sessions.models import Session
from django.core.exceptions import ImproperlyConfigured
from django.test import Client
from django.utils import timezone

from dashboard import clock
from dashboard.accounts.credentials import LINK_USER
from dashboard.accounts.models import User
from dashboard.audit.models import Entry
from dashboard.signin.configuration import read_oidc
from dashboard.signin.models import Identity
from dashboard.signin.views import safe_next
from tests.support.certificates import Authority
from tests.support.oidc import running_provider
from tests.support.services import free_port
from tests.support.stories import Story, report

URL = "http://testserver"
GROUPS = {
    "COREATLAS_OIDC_ADMIN_GROUPS": "platform",
    "COREATLAS_OIDC_OPERATOR_GROUPS": "on call, sre",
    "COREATLAS_OIDC_VIEWER_GROUPS": '["cn=staff,dc=example"]',
    "COREATLAS_OIDC_NAMESPACE_GROUPS": "{shop: [web, cart],\n\t1001: telco}",
}


@pytest.fixture(scope="module")
def provider(tmp_path_factory):
    with running_provider(tmp_path_factory.mktemp("provider"), URL) as provider:
        yield provider


@pytest.fixture
def configure(provider, settings, monkeypatch, db):
    def apply(**changes):
        for name, value in {**provider.variables, **GROUPS}.items():
            monkeypatch.setenv(name, value)
        for name, value in changes.items():
            monkeypatch.setenv(f"COREATLAS_OIDC_{name}", str(value))
        settings.PUBLIC_URL = settings.PUBLIC_ORIGIN = URL
        settings.OIDC = read_oidc(URL)

    apply()
    return apply


@pytest.fixture
def sign_in(provider, configure):
    def attempt(subject="1", browser=None, **claims):
        browser = browser or Client()
        provider.set_account(subject, **{"preferred_username": "ada", **claims})
        reply = browser.get("/oidc/start")
        if not reply.url.startswith(URL):
            browser.get(provider.visit(reply.url, subject))
        return browser

    return attempt


def session(browser):
    return browser.get("/api/v1/session/").json()


def problem(browser):
    answer = session(browser)
    assert answer["user"] is None
    return answer["problem"]


@pytest.mark.parametrize(
    ("groups", "role", "namespaces"),
    [
        (["shop", "sre", "platform"], "admin", None),
        (["other", "on call"], "operator", None),
        (["shop", "cn=staff,dc=example"], "viewer", None),
        (["shop", 1001], "viewer", ["cart", "telco", "web"]),
        ("shop", "viewer", ["cart", "web"]),
    ],
)
def test_groups_give_the_strongest_rights(sign_in, groups, role, namespaces):
    browser = sign_in(groups=groups)

    assert session(browser)["user"] == {"name": "oidc:ada", "role": role, "namespaces": namespaces}


def test_each_tab_returns_to_its_own_view(provider, configure, client):
    provider.set_account("1", groups=["sre"])
    views = ["/nodes/edge-07?at=2026-01-05T03%3A12%3A00Z&cpu=3#top", "/findings"]
    begun = [client.get("/oidc/start", {"next": view}).url for view in views]
    asked = parse_qs(urlsplit(begun[0]).query)

    assert (asked["scope"], asked["code_challenge_method"]) == (["openid profile email groups"], ["S256"])
    assert not Session.objects.exists()
    assert [client.get(provider.visit(url, "1")).url for url in begun] == [URL + view for view in views]


def test_rights_follow_the_groups_at_each_sign_in(sign_in):
    first = sign_in(groups=["platform"])
    sign_in(groups=["shop"], preferred_username="renamed")
    assert session(first)["user"] == {"name": "oidc:ada", "role": "viewer", "namespaces": ["cart", "web"]}
    assert Entry.objects.get(action="users.change").details == {"role": "viewer", "namespaces": ["cart", "web"]}

    assert "Yours are: alumni" in problem(sign_in(groups=["alumni"]))
    assert session(first)["user"] is None
    assert session(sign_in(groups=["sre"]))["user"]["role"] == "operator"


def test_a_name_takes_over_nobody(sign_in):
    local = User.objects.create_user("ada", password="a long password", granted_role="admin")
    names = [session(sign_in(subject, groups=["shop"]))["user"]["name"] for subject in "121"]
    Identity.objects.update(issuer="https://earlier.example")
    names.append(session(sign_in("1", groups=["shop"], preferred_username=LINK_USER))["user"]["name"])

    assert (names[0], names[1][:9], names[2], names[3]) == ("oidc:ada", "oidc:ada:", "oidc:ada", f"oidc:{LINK_USER}")
    local.refresh_from_db()
    assert (local.role, local.check_password("a long password")) == ("admin", True)


def test_a_refusal_has_a_reason_that_is_told_once(sign_in):
    browser = sign_in(groups=[f"group-{number}" for number in range(500)])

    assert problem(browser).startswith("None of your groups has a role in CoreAtlas. Yours are: group-0, group-1")
    assert problem(browser) is None
    assert "no claim named groups" in problem(sign_in())
    assert problem(sign_in(subject="")) == "The provider refused: cancelled"
    assert not User.objects.exists()


def test_a_deactivated_user_stays_out(sign_in):
    sign_in(groups=["sre"])
    User.objects.update(is_active=False)

    assert "deactivated" in problem(sign_in(groups=["sre"]))


def test_a_session_ends_at_a_fixed_time(sign_in, configure, monkeypatch):
    configure(SESSION_HOURS=2)
    browser, began = sign_in(groups=["sre"]), timezone.now()

    monkeypatch.setattr(timezone, "now", lambda: began + timedelta(minutes=100))
    browser.session.save()
    assert session(browser)["user"]
    monkeypatch.setattr(timezone, "now", lambda: began + timedelta(minutes=121))
    assert session(browser)["user"] is None


def test_a_return_counts_once_and_only_in_the_browser_that_left(provider, configure, client):
    provider.set_account("1", groups=["sre"])
    back, other = provider.visit(client.get("/oidc/start").url, "1"), Client()
    cookies = {name: cookie.value for name, cookie in client.cookies.items()}

    other.get(back)
    assert "did not begin in this browser" in problem(other)
    client.get(back)
    assert session(client)["user"]
    other.cookies.load(cookies)
    other.get(back)
    assert "invalid_grant" in problem(other)


@pytest.mark.parametrize(("parameter", "cause"), [("nonce", "nonce"), ("code_challenge", "invalid_grant")])
def test_an_answer_to_another_question_is_refused(provider, configure, client, parameter, cause):
    provider.set_account("1", groups=["sre"])
    changed = httpx.URL(client.get("/oidc/start").url).copy_set_param(parameter, "a" * 43)

    client.get(provider.visit(changed, "1"))

    assert cause in problem(client)


def test_other_claims_can_name_the_groups(sign_in, configure):
    configure(GROUPS_CLAIM="realm_access.roles", CLIENT_ID="public", CLIENT_SECRET="")
    assert session(sign_in(realm_access={"roles": ["sre"]}))["user"]["role"] == "operator"

    configure(GROUPS_CLAIM="email", ADMIN_GROUPS="ada@example.org")
    assert "not verified" in problem(sign_in(email="ada@example.org", email_verified=False))
    assert session(sign_in(email="ada@example.org", email_verified=True))["user"]["role"] == "admin"


def test_the_id_token_is_believed_first_and_userinfo_fills_it_in(sign_in, configure):
    whole = sign_in("1", groups=["platform"], id_token={"groups": ["sre"], "preferred_username": "grace"})
    nameless = sign_in("2", groups=["platform"], id_token={"groups": ["sre"]})
    assert [session(browser)["user"] for browser in (whole, nameless)] == [
        {"name": name, "role": "operator", "namespaces": None} for name in ("oidc:grace", "oidc:ada")
    ]

    configure(GROUPS_CLAIM="email", ADMIN_GROUPS="ada@example.org")
    thin = {"email": "ada@example.org", "preferred_username": "ada"}
    assert session(sign_in(email="ada@example.org", email_verified=True, id_token=thin))["user"]["role"] == "admin"


def test_a_provider_may_want_the_secret_in_the_body(configure, client, tmp_path):
    with running_provider(tmp_path, URL, secret_method="client_secret_post") as strict:
        configure(ISSUER=strict.variables["COREATLAS_OIDC_ISSUER"], CA_FILE=strict.authority.file)
        strict.set_account("1", groups=["sre"])
        client.get(strict.visit(client.get("/oidc/start").url, "1"))

    assert session(client)["user"]["role"] == "operator"


def test_a_namespace_group_reads_its_own_pods_only(sign_in, monkeypatch):
    story = Story()
    monkeypatch.setattr(clock, "now", lambda: story.now)
    story.agent(state=report({"cart/api/app": "1,9", "bank/ledger/db": "2,10"}))
    browser = sign_in(groups=["shop"])

    containers = browser.get("/api/v1/nodes/edge-07/").json()["containers"]
    assert [container["subject"] for container in containers] == ["cart/api/app", "other tenants"]
    paths = ("/api/v1/pods/cart/api/", "/api/v1/pods/bank/ledger/", "/api/v1/alerts/", "/metrics")
    assert [browser.get(path).status_code for path in paths] == [200, 403, 403, 403]


def test_a_refusal_is_recorded_against_the_account_and_not_its_name(sign_in):
    sign_in("1", groups=["sre"])
    sign_in("2", groups=["alumni"])
    sign_in("1", groups=["alumni"], preferred_username="renamed")

    assert [entry.target for entry in Entry.objects.filter(outcome="failed").order_by("id")] == [None, "oidc:ada"]


def test_a_fault_between_dashboard_and_provider_is_named(sign_in, configure, provider, tmp_path, monkeypatch):
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(provider.authority.file))
    faults = {
        "does not trust": {"CA_FILE": Authority(tmp_path).file},
        "cannot reach": {"ISSUER": f"https://localhost:{free_port()}"},
        "HTTP 404": {"ISSUER": f"https://localhost:{provider.port}/realm"},
        "does not match": {"ISSUER": f"https://127.0.0.1:{provider.port}"},
        "invalid_client": {"CLIENT_SECRET": "wrong"},
    }
    for cause, changes in faults.items():
        configure(**changes)
        assert cause in problem(sign_in(groups=["sre"]))


@pytest.mark.parametrize("prefix", ["", "/tools/atlas"])
def test_next_stays_inside_the_dashboard(settings, prefix):
    settings.PATH_PREFIX = prefix
    outside = ["", "https://example.org/", "//example.org", "/\\example.org", "/\t/example.org", "@example.org", "//["]
    inside = ["/../x", "/%2e%2e/x", "/oidc/start", "/signin", "/a\nb", "/" + "a" * 3000]

    assert {safe_next(text) for text in [*outside, *(prefix + path for path in inside)]} == {f"{prefix}/"}
    assert safe_next(f"{prefix}/nodes/a.b?q=a/../b#c") == f"{prefix}/nodes/a.b?q=a/../b#c"
    assert safe_next("/tools/atlas2/") == ("/tools/atlas/" if prefix else "/tools/atlas2/")


def test_it_is_off_by_default(client, db):
    assert session(client)["oidc"] is None
    assert [client.get(f"/oidc/{route}").status_code for route in ("start", "callback")] == [404, 404]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"CLIENT_ID": ""}, "also needs COREATLAS_OIDC_CLIENT_ID"),
        ({"ISSUER": "http://sso.example"}, "must be an https"),
        ({"CA_FILE": __file__}, "holds no certificate"),
        ({"ADMIN_GROUPS": "[a"}, "COREATLAS_OIDC_ADMIN_GROUPS must be"),
        ({"NAMESPACE_GROUPS": "a=b"}, "must map groups to namespaces"),
        ({"NAMESPACE_GROUPS": "a: ['*']"}, "is not a namespace"),
        ({"NAMESPACE_GROUPS": "a:"}, "has no namespace"),
        ({name.removeprefix("COREATLAS_OIDC_"): "" for name in GROUPS}, "would admit nobody"),
    ],
)
def test_a_bad_setting_stops_the_start(configure, changes, cause):
    with pytest.raises(ImproperlyConfigured, match=cause):
        configure(**changes)
