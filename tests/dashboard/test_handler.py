import asyncio
from contextlib import contextmanager

import pytest
from asgiref.testing import ApplicationCommunicator
from django.http import HttpResponse
from rest_framework.response import Response

from dashboard.api.renderers import JsonRenderer
from dashboard.right_of_way import right_of_way
from dashboard.web.handler import HttpHandler

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def steps(monkeypatch):
    steps = []

    @contextmanager
    def taken():
        steps.append("taken")
        yield
        steps.append("given up")

    monkeypatch.setattr(right_of_way, "taken", taken)
    return steps


def ask(respond, method="GET", path="/", event="http.request"):
    """Returns the body that was sent."""
    application = HttpHandler()
    application.get_response = lambda request: respond()

    async def converse():
        conversation = ApplicationCommunicator(application, {"type": "http", "method": method, "path": path})
        await conversation.send_input({"type": event})
        await conversation.wait(60)
        sent = conversation.output_queue
        return b"".join(sent.get_nowait().get("body", b"") for _ in range(sent.qsize()))

    return asyncio.run(converse())


@pytest.mark.parametrize(
    ("method", "path", "expected"),
    [
        ("GET", "/api/v1/nodes/", ["taken", "view", "given up", "closed"]),
        ("POST", "/atlas/api/v1/fit/", ["taken", "view", "given up", "closed"]),
        ("POST", "/api/v1/silences/", ["view", "closed"]),
    ],
)
def test_a_request_that_only_reads_has_the_right_of_way_until_it_is_answered(steps, method, path, expected):
    def respond():
        steps.append("view")
        response = HttpResponse(b"answer")
        response.close = lambda: steps.append("closed")
        return response

    assert ask(respond, method, path) == b"answer"
    assert steps == expected


def test_a_client_that_leaves_gives_up_the_right_of_way(steps):
    assert ask(HttpResponse, event="http.disconnect") == b""
    assert steps == ["taken", "given up"]


def test_a_response_holds_nothing_once_it_is_sent():
    response = Response({"mean": [1, 2]})
    response.accepted_renderer, response.accepted_media_type = JsonRenderer(), "application/json"
    response.renderer_context = {}

    assert ask(response.render) == b'{"mean":[1,2]}'
    assert (response.content, getattr(response, "data", None)) == (b"", None)
