"""Every route, by every method, as every kind of caller."""

import re

import pytest
from django.test import Client
from drf_spectacular.generators import SchemaGenerator
from rest_framework.test import APIRequestFactory, force_authenticate

from dashboard import routing
from dashboard.accounts.credentials import create_token
from dashboard.accounts.models import Token, User
from dashboard.api.views.nodes import NodeList
from dashboard.audit.models import Entry
from tests.support.routes import ANYONE, API_ROUTES, OPEN_ROUTES, SOCKETS, routed_views

pytestmark = pytest.mark.parametrize("migrated_store", ["sqlite"], indirect=True)  # Roles do not depend on it.

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")


def test_the_table_has_every_route_and_method():
    views = dict(routed_views())
    api = {
        route: {method for method in METHODS if hasattr(view.cls, method.lower())}
        for route, view in views.items()
        if hasattr(view, "cls")
    }

    assert api == {route: set(methods) for route, methods in API_ROUTES.items()}
    assert views.keys() - api.keys() == OPEN_ROUTES.keys()


def test_the_table_has_every_socket(monkeypatch):
    """`tests/e2e/test_revocation.py` tries them."""
    routes = []
    monkeypatch.setattr(routing, "URLRouter", routes.extend)
    routing.build_application(None)

    assert {str(route.pattern) for route in routes} == SOCKETS.keys()


def client_of(caller, credential):
    role, namespaces = ("viewer", ["telco"]) if caller == "limited" else (caller, None)
    if credential == "token":
        return Client(headers={"Authorization": f"Bearer {create_token(caller, role, namespaces)}"})
    client = Client()
    if credential == "session":
        client.force_login(User.objects.create(username=caller, granted_role=role, namespaces=namespaces))
    return client


CALLERS = [
    ("nobody", None),
    *((caller, "token") for caller in sorted(ANYONE - {"nobody"})),
    *((caller, "session") for caller in sorted(ANYONE - {"nobody", "agent"})),
]


@pytest.mark.parametrize(("caller", "credential"), CALLERS)
def test_each_caller_gets_what_the_table_says(caller, credential, monkeypatch):
    monkeypatch.setattr(SchemaGenerator, "get_schema", lambda *_, **__: {})  # The real one takes a second.
    client, refusal, wrong = client_of(caller, credential), 401 if caller == "nobody" else 403, []
    # Signing out comes last.
    for route, methods in sorted(API_ROUTES.items(), key=lambda entry: entry[0].endswith("session/")):
        path = "/" + re.sub("<.*?>", "987654321", route.replace("<str:namespace>", "telco"))
        for method in ("HEAD", "OPTIONS", *METHODS):
            allowed = methods.get("GET" if method == "HEAD" else method)
            status = client.generic(method, path, "{}", "application/json").status_code
            if allowed is not None:
                expected = (200, 204, 400, 404) if caller in allowed else (refusal,)
            elif method == "OPTIONS" and any(caller in callers for callers in methods.values()):
                expected = (200,)
            else:
                expected = (refusal, 405, *[200] * (method == "OPTIONS" and caller not in ("nobody", "agent")))
            wrong += [(method, route, status)] * (status not in expected)

    assert wrong == []
    assert not Entry.objects.filter(outcome="done").exclude(action__startswith="session.").exists()


@pytest.mark.parametrize("path", OPEN_ROUTES.values())
def test_the_open_routes_need_no_credentials(client, path):
    assert client.get(path).status_code == (404 if path.startswith("/oidc/") else 200)  # Single sign-on is off.


def test_a_view_is_closed_to_a_limited_viewer_even_if_its_base_is_open():
    class Later(NodeList):
        pass

    def answer(view):
        request = APIRequestFactory().get("/")
        force_authenticate(request, Token(role="viewer", namespaces=["telco"]))
        return view.as_view()(request)

    assert answer(NodeList).status_code == 200
    assert (answer(Later).status_code, "limited" in answer(Later).data["detail"]) == (403, True)
