"""What all routes share: parameters, paging, CSV and the number of queries."""

import csv
import io

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from cpumodel import wire
from cpumodel.moments import rfc3339
from cpumodel.tables import CSV_COLUMNS
from dashboard.api import lists
from dashboard.history import sql
from tests.support.stories import MIDNIGHT, report

LISTS = ["nodes/", "assignments/", "pools/", "findings/", "events/", "cpu-hours/"]
LISTS += ["incidents/", "unchecked/", "preflight/", "outliers/", "capacity/", "waste/"]
NODE_ROUTES = ["nodes/edge-07/", "nodes/edge-07/svg/", "nodes/edge-07/usage/", "nodes/edge-07/container-usage/"]
NODE_ROUTES += ["nodes/edge-07/compare/edge-07/"]
FAULTY = report({"telco/upf/app": "1,9"}, ["shop/web/app"], enforced={"telco/upf/app": "1"})


def rows_of(reply):
    assert reply["Content-Type"] == "text/csv; charset=utf-8"
    return list(csv.DictReader(io.StringIO(reply.text, newline="")))


@pytest.mark.parametrize("route", [*LISTS, *NODE_ROUTES, "acceptances/", "pods/telco/upf/"])
def test_an_unknown_parameter_is_named(story, api, route):
    story.agent(state=FAULTY)

    reply = api.get(route, nodee="edge-07", headers={"Accept": "text/csv"})

    assert (reply.status_code, list(reply.json())) == (400, ["nodee"])


@pytest.mark.parametrize(
    ("query", "named"),
    [
        ("nodes/?at=yesterday", "at"),
        ("nodes/?at=", "at"),
        ("nodes/?severity=bad", "severity"),
        ("nodes/?min_free=-1", "min_free"),
        ("nodes/?limit=100000", "limit"),
        ("nodes/?format=xml", "format"),
        ("nodes/?name=a,%00", "name"),
        pytest.param("nodes/?name=" + "a," * 200 + "a", "name", id="too-many-names"),
        ("nodes/?cursor=nonsense", "cursor"),
        ("alerts/?cursor=cD1h", "cursor"),
        ("nodes/?cursor=cD0lMDA%3D", "cursor"),
        ("assignments/?cpu=twelve", "cpu"),
        ("assignments/?cpu=99999999999999999999", "cpu"),
        ("assignments/?node=a&node=b", "node"),
        ("assignments/?pod=%00", "pod"),
        ("assignments/?from=-1h&to=-2h", "from"),
        ("assignments/?from=-1h&at=-2h", "at"),
        ("assignments/?exclusive=maybe", "exclusive"),
        ("pools/?manager=kublet", "manager"),
        ("findings/?code=cpuset_drift", "code"),
        ("incidents/?state=pending", "state"),
        ("preflight/?outcome=fine", "outcome"),
        ("outliers/?cursor=nonsense", "cursor"),
        ("events/?to=1767582840000", "to"),
        ("nodes/edge-07/usage/?step=0", "step"),
    ],
)
def test_a_bad_value_is_named(story, api, query, named):
    story.agent(state=FAULTY)

    reply = api.get(query)

    assert (reply.status_code, list(reply.json())) == (400, [named])


@pytest.mark.parametrize("name", ["nobody", "a%00b", "a%20b"])
def test_an_unknown_node_is_a_404(api, name):
    assert {api.get(route.replace("edge-07", name)).json()["code"] for route in NODE_ROUTES} == {"unknown-node"}


def test_names_sort_alike_in_every_store(story, api):
    names = ["B", "a", "a-b", "a.b", "a0", "ab"]
    for name in reversed(names):
        story.agent(name, report())

    assert [node["name"] for node in api.all("nodes/", limit=2)] == names
    assert [pool["node"] for pool in api.all("pools/", role="shared", limit=2)] == names


@pytest.mark.parametrize(
    ("route", "filters", "key"),
    [
        ("nodes/", {}, "name"),
        ("assignments/", {}, "interval"),
        ("assignments/", {"start": "-30s"}, "interval"),
        ("findings/", {}, "id"),
        ("preflight/", {}, "node"),
        ("events/", {"start": "-30s"}, "id"),
        ("events/", {"order": "newest"}, "id"),
    ],
)
def test_paging_neither_skips_nor_repeats_while_data_arrives(story, api, route, filters, key):
    agents = [story.agent(f"node-{number}", FAULTY) for number in range(6)]
    story.wait(20)
    before = [row[key] for row in api.all(route, **filters)]

    seen, page = [], api.json(route, limit=2, **filters)
    for number in range(100):
        seen += [row[key] for row in page["results"]]
        if not page["next"] or set(before) <= set(seen):
            break
        story.agent(f"new-{number}", FAULTY)
        for agent in agents:
            agent.state(report({"telco/upf/app": "1,9"}, enforced={"telco/upf/app": f"{number % 2 + 1}"}))
        story.wait(15)
        page = api.json(page["next"])

    assert len(before) > 4
    assert len(seen) == len(set(seen))
    assert [value for value in seen if value in before] == before


def test_a_change_in_flight_during_the_first_page_hides_no_container(story, api):
    grants = {"a/a/app": "1", "b/b/app": "2", "c/c/app": "3"}
    agent = story.agent(state=report(grants))
    story.wait(1)
    first = api.json("assignments/", limit=1)

    agent.send(wire.State(9, story.now - 40, report(grants, enforced=dict.fromkeys(grants, "0"))))
    story.now += 1

    assert [row["subject"] for row in first["results"] + api.all(first["next"])] == list(grants)


@pytest.mark.parametrize("route", ["nodes/", "outliers/"])
def test_previous_leads_back(story, api, route):
    for number in range(5):
        story.agent(f"node-{number}", report())
    first = api.json(route, limit=2)

    assert first["previous"] is None
    assert api.json(api.json(first["next"])["previous"])["results"] == first["results"]


def test_links_use_the_public_address(story, api, settings):
    settings.PUBLIC_URL = "https://atlas.example.org"
    story.agent(state=FAULTY)

    assert api.json("pools/", limit=1)["next"].startswith("https://atlas.example.org/api/v1/pools/?cursor=")


@pytest.mark.parametrize("route", LISTS)
def test_csv_holds_the_rows_of_the_json(story, api, route):
    story.agent(state=FAULTY)
    story.wait(40)

    by_flag, by_header = api.get(route, format="csv"), api.get(route, headers={"Accept": "text/csv"})

    assert by_flag.content == by_header.content
    assert list(rows_of(by_flag)[0]) == list(CSV_COLUMNS[route.strip("/")])
    assert len(rows_of(by_flag)) == len(api.all(route))


def test_csv_is_whole_or_says_where_the_rest_is(story, api, monkeypatch):
    story.agent(state=report(shared=[f"shop/web-{number}/app" for number in range(120)]))
    assert len(rows_of(api.get("assignments/", format="csv"))) == 120

    next_page = api.get("assignments/", format="csv", limit=100)["Link"].partition(">")[0][1:]
    assert len(rows_of(api.get(next_page))) == 20

    monkeypatch.setattr(lists, "MAX_CSV_ROWS", 119)
    assert list(api.get("assignments/", format="csv").json()) == ["limit"]


def test_csv_cells_cannot_become_formulas(story, api):
    story.agent(state=report(shared=['=1+1/ @SUM(A1),"x"/a;-2']))

    (row,) = rows_of(api.get("assignments/", format="csv"))

    assert (row["namespace"], row["pod"], row["name"]) == ("'=1+1", '\' @SUM(A1),"x"', "a;'-2")
    assert api.all("assignments/", namespace="=1+1")[0]["pod"] == ' @SUM(A1),"x"'


@pytest.mark.parametrize(
    ("route", "filters", "queries"),
    [
        ("nodes/", {"severity": "critical", "min_free": 1}, 4),
        ("nodes/", {"at": rfc3339(MIDNIGHT + 35_000)}, 5),
        ("assignments/", {"cpu": 1, "start": "-1h"}, 2),
        ("assignments/", {}, 5),
        ("pools/", {}, 2),
        ("findings/", {}, 3),
        ("incidents/", {}, 6),
        ("preflight/", {}, 2),
        ("outliers/", {}, 2),
        ("unchecked/", {}, 2),
        ("events/", {}, 2),
        ("cpu-hours/", {}, 3),
    ],
)
def test_a_list_takes_the_same_few_queries_however_long_it_is(story, api, route, filters, queries):
    for number in range(8):
        story.agent(f"node-{number}", FAULTY)
    story.wait(40)

    with CaptureQueriesContext(connection) as captured:
        results = api.json(route, **filters)["results"]

    assert results
    assert len(captured) == queries  # One of them checks the token.


@pytest.mark.parametrize("route", ["nodes/", "cpu-hours/"])
def test_an_unreadable_accept_header_is_a_400(api, route):
    reply = api.get(route, headers={"Accept": "text/csv;x*=bogus''%41"})

    assert (reply.status_code, b"Accept header" in reply.content) == (400, True)


@pytest.mark.parametrize(("time", "status"), [(1_767_571_260, 201), ([1], 400), ({}, 400), (True, 400), (1e300, 400)])
def test_a_time_in_a_body_may_be_unix_seconds_and_nothing_odder(story, operator, time, status):
    reply = operator.post("silences/", matchers={"node": "a"}, comment="why", starts_at=time, expires_at="1d")

    assert (reply.status_code, list(reply.json()) == ["starts_at"]) == (status, status == 400)


@pytest.mark.parametrize(
    ("route", "filters"),
    [("events/", {"node": "a"}), ("events/", {"node": "a", "order": "newest"}), ("assignments/", {})],
)
def test_short_pages_that_sort_only_the_nearest_rows_add_up_to_the_whole_list(story, api, route, filters):
    agents = [story.agent(name, FAULTY) for name in ("a", "a-1", "a.1", "b")]
    for count in (1, 4, 2):
        story.wait(10)
        for agent in agents[:count]:
            agent.state(report(shared=[f"shop/web-{count}-{number}/app" for number in range(count + 1)]))
    whole = api.all(route, **filters)

    assert len(whole) > 10
    assert api.all(route, limit=1, **filters) == api.all(route, limit=3, **filters) == whole


def test_postgresql_does_not_compile_queries():
    if connection.vendor != "postgresql":
        pytest.skip("SQLite has no such compiler")

    assert sql.fetch("SHOW jit") == [("off",)]
