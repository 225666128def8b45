import asyncio
import gc
import weakref

import pytest
from asgiref.testing import ApplicationCommunicator
from django.http import HttpResponse
from rest_framework.response import Response

from dashboard import garbage
from dashboard.api.renderers import JsonRenderer
from dashboard.web import handler


class Cycle:
    def __init__(self):
        self.itself = self


@pytest.fixture
def collector(monkeypatch):
    """Only it collects."""
    thresholds = gc.get_threshold()
    monkeypatch.setattr(handler, "collector", garbage.Collector())
    gc.disable()
    yield handler.collector
    gc.set_threshold(*thresholds)
    gc.enable()


def request(response, body=b""):
    """Returns the body that was sent."""
    application = handler.HttpHandler()
    application.get_response = lambda request: response

    async def ask():
        scope = {"type": "http", "method": "POST", "path": "/", "headers": []}
        conversation = ApplicationCommunicator(application, scope)
        await conversation.send_input({"type": "http.request", "body": body})
        await conversation.receive_output(60)
        sent = await conversation.receive_output(60)
        await conversation.wait(60)
        return sent["body"]

    return asyncio.run(ask())


def test_young_cycles_go_at_the_next_turn_and_old_ones_at_a_later_one(collector, monkeypatch):
    old = Cycle()
    gc.collect()
    cycles = weakref.ref(Cycle()), weakref.ref(old)
    del old
    left = []

    async def turn(seconds):
        left.append([cycle() is not None for cycle in cycles])
        if len(left) == 4:
            raise TimeoutError

    monkeypatch.setattr(garbage, "_ALL_ONE_IN", 3)
    monkeypatch.setattr(garbage.asyncio, "sleep", turn)
    with pytest.raises(TimeoutError):
        asyncio.run(collector.collect_forever())

    assert left == [[True, True], [False, True], [False, True], [False, False]]


@pytest.mark.django_db(transaction=True)
def test_large_bodies_do_not_wait_for_the_clock(collector, monkeypatch):
    monkeypatch.setattr(garbage, "_MOST_BYTES", 1000)
    cycle = weakref.ref(Cycle())

    request(HttpResponse(), b"x" * 600)
    assert cycle() is not None
    request(HttpResponse(), b"x" * 600)
    assert cycle() is None


@pytest.mark.django_db(transaction=True)
def test_a_response_holds_nothing_once_it_is_sent(collector):
    response = Response({"mean": [1, 2]})
    response.accepted_renderer, response.accepted_media_type = JsonRenderer(), "application/json"
    response.renderer_context = {}

    assert request(response.render()) == b'{"mean":[1,2]}'
    assert (response.content, getattr(response, "data", None)) == (b"", None)
