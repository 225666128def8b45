"""Admins manage users and tokens."""

from datetime import timedelta

import pytest
from django.db import OperationalError
from django.test import Client
from django.utils import timezone

from cpumodel.moments import DAY, rfc3339
from dashboard.accounts import credentials
from dashboard.accounts.models import Token, User
from dashboard.signin.models import Identity

PASSWORD = "correct horse"


@pytest.fixture(autouse=True)
def _quick_hashes(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


def add_user(admin, name="on-call", **fields):
    reply = admin.post("users/", **{"name": name, "role": "viewer", "password": PASSWORD, **fields})
    assert reply.status_code == 201, reply.content
    return f"users/{reply.json()['id']}/"


def signed_in(name="on-call"):
    browser = Client()
    reply = browser.post("/api/v1/session/", {"username": name, "password": PASSWORD}, "application/json")
    assert reply.status_code == 200, reply.content
    return browser


def status_with(secret):
    return Client().get("/api/v1/nodes/", headers={"Authorization": f"Bearer {secret}"}).status_code


def test_a_change_to_a_user_holds_from_their_next_request(admin):
    user = add_user(admin, namespaces=["ran", " core5g", "ran"])
    browser = signed_in()

    def statuses():
        return [browser.get(f"/api/v1/{path}/").status_code for path in ("nodes", "preflight", "users")]

    assert (admin.json(user)["namespaces"], statuses()) == (["core5g", "ran"], [200, 403, 403])
    assert list(admin.patch(user, role="admin").json()) == ["namespaces"]
    admin.patch(user, namespaces=None)
    assert statuses() == [200, 200, 403]
    admin.patch(user, active=False)
    assert statuses() == [401] * 3
    assert (admin.delete(user).status_code, admin.get(user).status_code, admin.all("users/")) == (204, 404, [])


def test_a_user_who_is_let_back_in_must_sign_in_again(admin):
    user, other = add_user(admin), add_user(admin, "other")
    stolen, spared = signed_in(), signed_in("other")

    for path, active in ((user, False), (user, True), (other, True)):
        admin.patch(path, active=active)

    assert [browser.get("/api/v1/nodes/").status_code for browser in (stolen, spared, signed_in())] == [401, 200, 200]


def test_a_name_signs_in_as_it_was_typed_when_it_was_made(admin):
    add_user(admin, decomposed := "zoe\u0308")

    assert signed_in(decomposed).get("/api/v1/session/").json()["user"]["name"] == "zo\u00eb"


def test_a_new_password_keeps_the_limit_and_only_the_session_that_set_it(admin):
    limited, chief = add_user(admin, namespaces=["ran"]), add_user(admin, "chief", role="admin")
    here, elsewhere = signed_in("chief"), signed_in("chief")

    for user in (limited, chief):
        assert here.patch(f"/api/v1/{user}", {"password": "another phrase"}, "application/json").status_code == 200

    assert admin.json(limited)["namespaces"] == ["ran"]
    assert [browser.get("/api/v1/users/").status_code for browser in (here, elsewhere)] == [200, 401]


@pytest.mark.parametrize(
    ("fields", "blamed"),
    [
        ({"name": "taken"}, "name"),
        ({"name": "sign-in-link"}, "name"),
        ({"name": "token admin"}, "name"),
        ({"name": "a\x00"}, "name"),
        ({"role": "agent"}, "role"),
        ({"password": "password"}, "password"),
        ({"namespaces": "ran"}, "namespaces"),
        ({"namespaces": ["ran-*"]}, "namespaces"),
        ({"namespaces": ["Ran"]}, "namespaces"),
        ({"namespaces": [None]}, "namespaces"),
        ({"namespaces": [f"n{number}" for number in range(501)]}, "namespaces"),
        ({"namespaces": [], "role": "operator"}, "namespaces"),
        ({"namespace": "ran"}, "namespace"),
    ],
)
def test_a_bad_user_is_refused_by_field(admin, fields, blamed):
    add_user(admin, "taken")

    reply = admin.post("users/", **{"name": "new", "role": "viewer", "password": PASSWORD, **fields})

    assert (reply.status_code, list(reply.json()), User.objects.count()) == (400, [blamed], 1)
    assert all(isinstance(text, str) for text in reply.json()[blamed][:1])


def test_a_user_from_single_sign_on_can_only_be_deactivated(admin):
    user = User.objects.create(username="on-call")
    Identity.objects.create(user=user, issuer="https://sso.example", subject="1")

    for change in ({"password": PASSWORD}, {"role": "admin"}, {"namespaces": None}):
        assert "OIDC" in admin.patch(f"users/{user.pk}/", **change).json()["name"][0]
    admin.patch(f"users/{user.pk}/", active=False)

    assert [(one["sign_in"], one["role"], one["active"]) for one in admin.all("users/")] == [("oidc", "viewer", False)]


def test_the_last_admin_stays(admin):
    credentials.redeem_link(credentials.create_link("").partition("#")[2])  # Its user is no one to fall back on.
    chief, deputy = add_user(admin, "chief", role="admin"), add_user(admin, "deputy", role="admin", active=False)

    attempts = (admin.delete(chief), admin.patch(chief, role="operator"), admin.patch(chief, active=False))
    assert [reply.status_code for reply in attempts] == [409] * 3
    assert [(user["name"], user["role"], user["active"]) for user in admin.all("users/", limit=1)] == [
        ("chief", "admin", True),
        ("deputy", "admin", False),
    ]

    admin.patch(deputy, active=True)
    assert admin.delete(chief).status_code == 204


def test_the_last_admin_token_cannot_revoke_itself(admin):
    own = f"tokens/{Token.objects.get().pk}/"
    credentials.create_token("lapsed", "admin", expires_at=timezone.now())
    assert admin.delete(own).status_code == 409

    admin.post("tokens/", name="next", role="admin")
    assert admin.delete(own).status_code == 204


def test_a_token_is_shown_once_and_lasts_until_it_expires_or_is_revoked(admin, story):
    story.now = round(timezone.now().timestamp()) * 1000
    made = admin.post("tokens/", name="ci", role="viewer", namespaces=["ran"], expires_at="30d")
    token = made.json()
    secret, path = token.pop("secret"), f"tokens/{token['id']}/"

    assert (token["expires_at"], token["namespaces"]) == (rfc3339(story.now + 30 * DAY), ["ran"])
    assert (made["Cache-Control"], admin.json(path), status_with(secret)) == ("no-store", token, 200)
    assert secret not in admin.get("tokens/", format="csv").content.decode()

    Token.objects.filter(name="ci").update(expires_at=timezone.now() - timedelta(seconds=1))
    assert (status_with(secret), admin.json(path)["expired"]) == (401, True)
    assert (admin.delete(path).status_code, admin.delete(path).status_code) == (204, 404)


@pytest.mark.parametrize(
    "fields",
    [
        {"name": "admin"},
        {"name": "two\nlines"},
        {"expires_at": "-1h"},
        {"expires_at": "soon"},
        {"expires_at": 30},
        {"namespaces": ["ran"]},
    ],
    ids=str,
)
def test_a_bad_token_is_refused_by_field(admin, fields):
    reply = admin.post("tokens/", **{"name": "new", "role": "agent", **fields})

    assert (reply.status_code, list(reply.json()), Token.objects.count()) == (400, list(fields), 1)


def test_a_database_that_is_down_is_not_a_bad_token(api, monkeypatch):
    def fail(**_):
        raise OperationalError("the server is gone")

    monkeypatch.setattr(Token.objects, "filter", fail)
    reply = api.get("nodes/")

    assert (reply.status_code, reply["Retry-After"], list(reply.json())) == (503, "5", ["detail"])
