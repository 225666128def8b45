"""Every test in this folder runs on SQLite and on PostgreSQL."""

import dj_database_url
import pytest
from django.conf import settings
from django.core.management import call_command
from django.db import connections, transaction

from dashboard import clock
from dashboard.accounts.credentials import create_token
from tests.support.stories import Story


def use_database(description):
    connections["default"].close()
    connections.settings["default"] = connections.configure_settings({"default": dict(description)})["default"]
    del connections["default"]


@pytest.fixture(scope="package", params=["sqlite", "postgresql"])
def migrated_store(request, django_db_blocker):
    embedded = dict(settings.DATABASES["default"])
    with django_db_blocker.unblock():
        if request.param == "postgresql":
            use_database(dj_database_url.parse(request.getfixturevalue("postgresql").new_database()))
        call_command("migrate", verbosity=0)
        assert connections["default"].vendor == request.param
        yield
        use_database(embedded)


@pytest.fixture(autouse=True)
def store(migrated_store):
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


@pytest.fixture
def story(monkeypatch):
    story = Story()
    monkeypatch.setattr(clock, "now", lambda: story.now)
    return story


class Api:
    def __init__(self, client, role="viewer", namespaces=None):
        self._client = client
        name = role if namespaces is None else f"viewer of {' '.join(namespaces)}"
        self._headers = {"Authorization": f"Bearer {create_token(name, role, namespaces)}"}

    def get(self, path, headers=None, **parameters):
        """`start` and `end` stand for `from` and `to`."""
        query = {{"start": "from", "end": "to"}.get(name, name): value for name, value in parameters.items()}
        url = path if path.startswith(("/", "http")) else f"/api/v1/{path}"
        return self._client.get(url, query, headers={**self._headers, **(headers or {})})

    def post(self, path, **body):
        return self._client.post(f"/api/v1/{path}", body, "application/json", headers=self._headers)

    def patch(self, path, **body):
        return self._client.patch(f"/api/v1/{path}", body, "application/json", headers=self._headers)

    def delete(self, path):
        return self._client.delete(f"/api/v1/{path}", headers=self._headers)

    def json(self, path, **parameters):
        reply = self.get(path, **parameters)
        assert reply.status_code == 200, reply.content
        return reply.json()

    def all(self, path, **parameters):
        page = self.json(path, **parameters)
        return page["results"] + (self.all(page["next"]) if page["next"] else [])


@pytest.fixture
def api(client):
    return Api(client)


@pytest.fixture
def operator(client):
    return Api(client, "operator")


@pytest.fixture
def admin(client):
    return Api(client, "admin")
