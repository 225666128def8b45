import pytest
from django.db import connection
from django.db.models import F, Value
from django.test.utils import CaptureQueriesContext

from dashboard.accounts.credentials import create_token
from dashboard.accounts.models import Token
from dashboard.history import at_once as module
from dashboard.history.at_once import at_once
from dashboard.history.models import Node, Overview
from dashboard.queries.nodes import find_nodes

BLOBS = [b"", b"\0\xff\0", None, bytes(range(256)) * 40, b"[1]"]
TEXTS = ["", 'a "quoted" \\ \n line', "[1]", "\N{GRINNING FACE}", "007"]
COLUMNS = ("name", "agent_version", "simulated", "heard_at", "overview__summary", "overview__outline")


@pytest.fixture(autouse=True)
def nodes():
    create_token("one", "viewer", ["shop"])
    for number, (text, blob) in enumerate(zip(TEXTS, BLOBS, strict=True)):
        heard_at = 2**63 - number if number else None
        node = Node.objects.create(name=f"n{9 - number}", agent_version=text, simulated=number % 2, heard_at=heard_at)
        if blob is not None:
            Overview.objects.create(node=node, summary=blob, outline=blob[::-1])


@pytest.mark.parametrize("joins_blobs", [True, False])
@pytest.mark.parametrize(
    "ask",
    [
        pytest.param(lambda rows: rows.order_by("name"), id="all"),
        pytest.param(lambda rows: rows.order_by("-agent_version")[1:4], id="slice"),
        pytest.param(lambda rows: rows.filter(name="n9"), id="empty-blob"),
        pytest.param(lambda rows: rows.filter(name="none"), id="no-rows"),
        pytest.param(lambda rows: rows.filter(pk__in=[]), id="no-query"),
        pytest.param(lambda rows: rows.annotate(third=F("id") / Value(3.0)).order_by("id"), id="float"),
    ],
)
def test_the_rows_are_the_same(ask, joins_blobs, monkeypatch):
    monkeypatch.setattr(module, "_joins_blobs", lambda: joins_blobs)
    rows = Node.objects.values_list(*COLUMNS)

    assert repr([*ask(at_once(rows))]) == repr([*ask(rows)])


def test_times_and_json_are_converted_as_usual():
    assert list(at_once(Token.objects.values())) == list(Token.objects.values())


def test_sqlite_gathers_related_models_too():
    with CaptureQueriesContext(connection) as queries:
        rows = list(at_once(Overview.objects.select_related("node")).order_by("node__name"))

    assert [(row.node.name, bytes(row.summary)) for row in rows][-2:] == [("n8", BLOBS[1]), ("n9", b"")]
    assert ("json_group_array" in queries[-1]["sql"]) == (connection.vendor == "sqlite" and module._joins_blobs())


def test_an_index_has_the_order_of_a_page_of_nodes():
    if connection.vendor == "postgresql":
        connection.cursor().execute("SET LOCAL enable_sort = off")

    plan = find_nodes().order_by("position")[:10].explain()

    assert "Sort" not in plan
    assert "TEMP B-TREE" not in plan
