"""The audit log."""

import asyncio
import base64
import csv
import time

import pytest
from asgiref.sync import async_to_sync
from django.db import OperationalError
from django.test import AsyncClient, Client

from cpumodel.moments import DAY
from dashboard.accounts.api import tokens
from dashboard.accounts.credentials import create_token
from dashboard.accounts.models import Token, User
from dashboard.audit import retention
from dashboard.audit.log import WITHHELD, record
from dashboard.audit.models import Entry
from tests.support.stories import report


def log(admin, *fields, **filters):
    return [tuple(entry[field] for field in fields) for entry in reversed(admin.all("audit/", **filters))]


def test_changes_are_recorded_without_their_secrets(admin):
    user = admin.post("users/", name="on-call", role="viewer", password="a secret phrase").json()
    admin.patch(f"users/{user['id']}/", role="operator")
    token = admin.post("tokens/", name="=ci", role="viewer", namespaces=["ran"]).json()
    admin.delete(f"tokens/{token['id']}/")
    admin.delete(f"users/{user['id']}/")

    assert log(admin, "action", "target", "details") == [
        ("users.create", "on-call", {"name": "on-call", "role": "viewer", "password": WITHHELD}),
        ("users.change", "on-call", {"role": "operator"}),
        ("tokens.create", "=ci", {"name": "=ci", "role": "viewer", "namespaces": ["ran"]}),
        ("tokens.delete", "=ci", {}),
        ("users.delete", "on-call", {}),
    ]
    assert set(log(admin, "actor", "outcome", "address")) == {("token admin", "done", "127.0.0.1")}
    text = admin.get("audit/", format="csv").content.decode()
    assert ("secret phrase" in text, token["secret"] in text) == (False, False)
    assert [row["target"] for row in csv.DictReader(text.splitlines())][1] == "'=ci"


def test_a_view_needs_no_code_of_its_own_to_be_recorded(story, api, operator, admin):
    story.agent(state=report({"telco/upf/app": "1,9"}, enforced={"telco/upf/app": "1"}))
    body = {"findings": [api.all("findings/")[0]["id"]], "reason": "known", "expires_at": "1d"}

    api.post("acceptances/", **body)
    identity = str(operator.post("acceptances/", **body).json()["id"])
    operator.delete(f"acceptances/{identity}/")

    assert log(admin, "actor", "action", "target", "outcome", "details") == [
        ("token viewer", "acceptances.create", None, "refused", {}),
        ("token operator", "acceptances.create", identity, "done", body),
        ("token operator", "acceptances.delete", identity, "done", {}),
    ]


def test_a_receivers_address_and_secret_stay_out(admin):
    receiver = admin.post("receivers/", name="chat", kind="webhook", url="http://127.0.0.1:9/hook-key").json()
    admin.patch(f"receivers/{receiver['id']}/", secret="a signing secret of its own")
    admin.post(f"receivers/{receiver['id']}/test/")
    assert (
        admin.post("alert-rules/preview/", name="any", condition="finding", codes=["cpuset-drift"]).status_code == 200
    )

    assert log(admin, "action", "target", "details") == [
        ("receivers.create", "chat", {"name": "chat", "kind": "webhook", "url": WITHHELD}),
        ("receivers.change", "chat", {"secret": WITHHELD}),
        ("receivers.test", str(receiver["id"]), {}),
    ]


def test_questions_mistakes_and_strangers_are_not_recorded(client, admin):
    replies = (admin.post("fit/", cpus=2), admin.post("users/"), client.post("/api/v1/users/"), admin.post("none/"))

    assert ([reply.status_code for reply in replies], admin.all("audit/")) == ([200, 400, 401, 404], [])


def test_signing_in_and_out(admin, settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    User.objects.create_user("on-call", password="a phrase")
    browser = Client(REMOTE_ADDR="192.0.2.7", headers={"X-Forwarded-For": "192.0.2.99"})

    for name, password in (("a phrase", "on-call"), ("on-call", "wrong"), ("on-call", "a phrase")):
        browser.post("/api/v1/session/", {"username": name, "password": password}, "application/json")
    for _ in range(2):
        browser.delete("/api/v1/session/")

    assert log(admin, "actor", "action", "target", "outcome", "address") == [
        (None, "session.sign-in", None, "failed", "192.0.2.7"),
        (None, "session.sign-in", "on-call", "failed", "192.0.2.7"),
        ("on-call", "session.sign-in", None, "done", "192.0.2.7"),
        ("on-call", "session.sign-out", None, "done", "192.0.2.7"),
    ]


def test_an_entry_is_bounded_and_holds_only_fields_known_to_be_harmless(admin):
    details = {"url": "https://hooks.example/T0", "new": {"key": "k"}, "reason": "\0" + "x" * 999, "codes": [1] * 99}
    record("things.create", actor="a\nb", details=details)

    ((actor, stored),) = log(admin, "actor", "details")

    assert (actor, stored["url"], stored["new"]) == ("a\ufffdb", WITHHELD, WITHHELD)
    assert (len(stored["reason"]), stored["codes"][50:]) == (303, ["and 49 more"])


def test_a_change_stands_if_its_entry_cannot_be_stored(admin, monkeypatch, caplog):
    def fail(**_):
        raise OperationalError("the disk is full")

    monkeypatch.setattr(Entry.objects, "create", fail)

    assert admin.post("tokens/", name="ci", role="viewer").status_code == 201
    assert Token.objects.filter(name="ci").exists()
    assert "tokens.create" in caplog.text


@pytest.mark.parametrize(
    ("filters", "targets"),
    [
        ({"limit": 5}, range(12)),
        ({"action": "users"}, range(0, 12, 2)),
        ({"action": "user"}, []),
        ({"action": "tokens.delete", "actor": "b"}, [7, 9, 11]),
        ({"outcome": "refused,failed"}, []),
        ({"target": "3"}, [3]),
        ({"start": "-2d"}, [10, 11]),
    ],
    ids=str,
)
def test_filters(story, admin, filters, targets):
    for number in range(12):
        record(("users.create", "tokens.delete")[number % 2], actor="ab"[number // 6], target=str(number))
        story.now += DAY

    assert log(admin, "target", **filters) == [(str(number),) for number in targets]


@pytest.mark.parametrize(("position", "status"), [(b"p=x", 400), (b"p=" + b"9" * 40, 200)])
def test_a_made_up_cursor(admin, position, status):
    assert admin.get("audit/", cursor=base64.b64encode(position).decode()).status_code == status


def test_old_entries_go_and_failures_cannot_push_out_a_change(story, admin, monkeypatch):
    monkeypatch.setitem(retention.MOST_ENTRIES, "failed", 2)
    record("users.create", actor="a", target="old")
    story.now += 2 * DAY
    record("users.create", actor="a", target="kept")
    story.now += 399 * DAY
    for number in range(5):
        record("session.sign-in", actor=None, target=str(number), outcome="failed")

    while retention.expire_some(story.now):
        pass

    assert log(admin, "target") == [("kept",), ("3",), ("4",)]


def test_a_change_is_recorded_though_its_client_hangs_up(monkeypatch):
    headers = {"Authorization": f"Bearer {create_token('chief', 'admin')}"}

    async def story():
        def hang_up_and_create(*arguments):
            request.get_loop().call_soon_threadsafe(request.cancel)  # As Django does on a disconnect.
            time.sleep(0.1)
            return create_token(*arguments)

        monkeypatch.setattr(tokens, "create_token", hang_up_and_create)
        body = {"name": "quiet", "role": "admin"}
        request = asyncio.create_task(AsyncClient().post("/api/v1/tokens/", body, "application/json", headers=headers))
        await asyncio.wait([request])

    async_to_sync(story)()

    assert Token.objects.filter(name="quiet").exists()
    assert list(Entry.objects.values_list("action", "target")) == [("tokens.create", "quiet")]
