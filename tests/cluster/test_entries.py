"""From the API's text to a node's objects."""

import pytest

from cpumodel.codec import to_msgpack
from cpumodel.objects import KINDS
from cpumodel.simulation.fleet import build_fleet
from dashboard.cluster.entries import entry_of, key_of, objects_to_store
from dashboard.cluster.pages import head_of, page_in, parse_json


def page_of(*items):
    return page_in(b'{"metadata": {"resourceVersion": "7", "continue": "on"}, "items": [%s]}' % b",".join(items))


def test_entries_give_the_objects_that_files_give_for_every_manager():
    for node in build_fleet(20, seed=1):
        raws = node.scene().objects[::-1]
        found = {kind.field: [entry_of(kind, raw, None) for raw in raws if raw["kind"] == kind.name] for kind in KINDS}

        objects = objects_to_store({field: list(filter(None, entries)) for field, entries in found.items()})
        assert to_msgpack(objects) == to_msgpack(node.objects())


@pytest.mark.parametrize("odd", [rb'"\ud800"', b'"\xff"', b"1e999", b"[]"])
@pytest.mark.parametrize("place", [b'{"metadata": {"name": %s}}', b'{"metadata": %s}', b'{"spec": %s}', b"%s"])
def test_one_odd_object_does_not_spoil_its_page(odd, place):
    page = page_of(place % odd, b'{"metadata": {"name": "good"}}')

    assert (page.version, page.position) == ("7", "on")
    assert parse_json(page.items[1]) == {"metadata": {"name": "good"}}
    assert key_of(head_of(page.items[0])) == key_of(parse_json(page.items[0]))


@pytest.mark.parametrize(
    "text",
    [b"<html>", b"[]", b"{}", b'{"metadata": {"resourceVersion": ""}}', b"[" * 10**5],
    ids=["html", "array", "empty", "no-version", "deep"],
)
def test_another_answer_is_never_taken_for_an_empty_list(text):
    with pytest.raises(ValueError, match="not a list"):
        page_in(text)
