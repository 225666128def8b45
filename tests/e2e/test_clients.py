"""The API from outside: over HTTP, through the client and the command, and as the manual shows it."""

import csv
import inspect
import json
import os
import re
import shutil
import subprocess
import sys
from datetime import UTC, date, datetime, timedelta

import pytest
import yaml

from coreatlas import connection
from coreatlas.client import ApiError, Client, CpuSet
from tests.support.needs import REPOSITORY, require
from tests.support.servers import clean_environment, wait_for
from tests.support.services import free_port

# What each of the manual's examples must print, page by page.
EXAMPLES = {
    "api.md": [
        '"pod":"pg"',
        "db/pg/app released CPUs 4,12",
        "telco/upf/app",
        "\ntelco,false,",
        "It fits: the kubelet would give app CPUs 2-3,10-11.",
        '"edge-07"',
    ],
    "python-client.md": ["db/pg/app 4,12", "404 gap"],
    "live-feed.md": ["edge-07 ['"],
}


@pytest.fixture
def server(after_an_incident):
    return after_an_incident


@pytest.fixture
def atlas(server):
    with Client(server.url, server.token("viewer")) as atlas:
        yield atlas


@pytest.fixture
def get(cli, server, monkeypatch):
    monkeypatch.setenv("COREATLAS_TOKEN", server.token("viewer"))
    return lambda *arguments: cli("get", *arguments, "--server", server.url)


def test_a_deleted_pod_is_found_after_a_restart(server):
    rows = server.get("assignments/?node=edge-07&cpu=12&from=-1h").json()["results"]

    held = [row for row in rows if row["exclusive"]]
    assert {(row["namespace"], row["pod"], row["declared"]) for row in held} == {("db", "pg", "4,12")}
    assert all(row["start"] and row["end"] for row in held)
    assert "db/pg/app" in server.get("nodes/edge-07/", at=held[-1]["start"]).text


def test_the_client_gives_typed_answers(atlas):
    (grant,) = atlas.assignments(node="edge-07", exclusive=True)
    assert (grant.declared, grant.enforced, grant.end) == (CpuSet.parse("1,9"), CpuSet.parse("1"), None)
    assert atlas.node("edge-07", at=grant.start).observed_at == grant.start
    assert [f.code for f in atlas.findings(node="edge-07", state=["open", "pending"])] == ["cpuset-drift"]
    assert [node.name for node in atlas.nodes(simulated=False)] == ["edge-07"]
    assert [pool.capacity.free for pool in atlas.pools(node="edge-07", role="exclusive")] == [12]
    assert any(atlas.usage("sim-edge-01", step="1m").mean)
    assert "telco/upf/app" in [one.subject for one in atlas.container_usage("edge-07").containers]
    assert {row.namespace for row in atlas.cpu_hours(node="edge-07")} == {"telco", "db"}
    assert atlas.svg("edge-07").startswith("<svg")


def test_the_client_takes_every_filter_of_its_routes(server):
    compared = []
    for path, operations in server.get("schema/").json()["paths"].items():
        method = getattr(Client, path.split("/")[-2].replace("-", "_"), None)
        if method and "get" in operations:
            filters = {one["name"] for one in operations["get"].get("parameters", []) if one["in"] == "query"}
            taken = set(connection.parameters(dict.fromkeys(inspect.signature(method).parameters, "")))
            same_as_at = {"to"} if "at" in taken and path.endswith(("/capacity/", "/waste/")) else set()
            assert filters - taken <= {"limit", "cursor", "format", *same_as_at}, path
            compared.append(method)

    assert {Client.nodes, Client.usage, Client.cpu_hours} <= set(compared)


def test_nodes_are_chosen_by_their_whole_names(atlas, get):
    assert [node.name for node in atlas.nodes(name=["sim-edge-01", "edge-07", "edge"])] == ["edge-07", "sim-edge-01"]
    assert [node["name"] for node in json.loads(get("nodes", "--name", "edge-07", "--json").out)] == ["edge-07"]
    assert list(atlas.nodes(name=[])) == list(atlas.findings(code=())) == []


@pytest.mark.parametrize("start", [timedelta(hours=-1), date(2020, 1, 1), datetime(2020, 1, 1, tzinfo=UTC), 1.5, "-1d"])
def test_the_client_takes_times_in_any_form_and_follows_pages(atlas, monkeypatch, start):
    expected = list(atlas.events(node="edge-07"))
    monkeypatch.setattr(connection, "_PAGE_SIZE", 2)

    assert list(atlas.events(node="edge-07", start=start)) == expected
    assert len(expected) > 2


def test_the_clients_errors_say_what_is_wrong(server, atlas):
    with pytest.raises(ApiError, match="step=") as refused:
        atlas.usage("edge-07", start="-30d", step=10)
    assert (refused.value.status, refused.value.body["suggested_step"]) == (400, 300)

    with Client(server.url, "wrong") as stranger, pytest.raises(ApiError, match="token is unknown"):
        stranger.node("edge-07")
    with Client(f"http://127.0.0.1:{free_port()}", "t") as lost, pytest.raises(ApiError, match="cannot ask") as failed:
        lost.node("edge-07")
    assert failed.value.status is None


@pytest.mark.parametrize(
    "kind",
    [
        "nodes",
        "assignments",
        "pools",
        "findings",
        "events",
        "cpu-hours",
        "outliers",
        "usage sim-edge-01",
        "container-usage sim-edge-01",
    ],
)
def test_get_prints_every_kind_in_every_form(get, kind):
    table, as_csv, as_json = (get(*kind.split(), *form).out for form in ([], ["--csv"], ["--json"]))

    assert table.splitlines()[0].endswith("SIMULATED")
    assert "true" in {row["simulated"] for row in csv.DictReader(as_csv.splitlines())}
    assert json.loads(as_json)


def test_get_gives_the_apis_own_rows(get, server):
    flags = ("assignments", "--node", "edge-07", "--cpu", "12", "--from", "-1h")
    query = "assignments/?node=edge-07&cpu=12&from=-1h"

    assert json.loads(get(*flags, "--json").out) == server.get(query).json()["results"]
    assert get(*flags, "--csv").out == server.get(f"{query}&format=csv").text


def test_get_gives_a_verdict_a_preflight_and_a_comparison(get):
    assert "telco/upf is pinned to CPU 1 " in get("pod", "telco/upf").out
    assert json.loads(get("pod", "shop/web", "--json").out)["pinned"] is False
    assert get("pod", "db/pg").is_refusal("last seen on edge-07")
    assert get("pod", "upf").is_refusal("NAMESPACE/NAME")
    assert "4 nodes: " in get("preflight").out
    assert re.search(r"\* +NUMA layout +2 sockets", get("compare", "edge-07", "sim-edge-01").out)
    assert "telco/Pod/upf" in get("incidents", "--node", "edge-07").out


def test_an_operator_accepts_and_withdraws_through_the_client(server, atlas, get):
    (finding,) = atlas.findings(node="edge-07", code="cpuset-drift", state="open")
    with pytest.raises(ApiError, match="role operator"):
        atlas.accept(finding.id, reason="Known.", expires_at="1h")

    with Client(server.url, server.token("operator")) as operator:
        acceptance = operator.accept(finding.id, reason="Known.", expires_at=timedelta(hours=1))
        shown, listed = get("node", "edge-07").out, get("acceptances").out
        operator.withdraw(acceptance.id)

    assert acceptance.expires_at - acceptance.accepted_at == timedelta(hours=1)
    assert "accepted: cpuset-drift" in shown
    assert "Known." in listed
    assert "More: coreatlas explain cpuset-drift" in get("node", "edge-07").out


def test_a_maintenance_script_acknowledges_and_silences_through_the_client(server, atlas, get):
    (alert, *_) = wait_for(lambda: list(atlas.alerts(node="edge-07", state="firing")), "an alert")

    with Client(server.url, server.token("operator")) as operator:
        acknowledged = operator.acknowledge(alert.id, comment="Draining it.")
        silence = operator.silence(matchers={"node": "edge-07"}, comment="Firmware.", expires_at=timedelta(hours=1))
        later = operator.silence(selector="pool=ran", comment="Next.", starts_at=timedelta(hours=1), expires_at="2h")
        silenced, alerts, silences = next(atlas.alerts(node="edge-07")), get("alerts").out, get("silences", "--csv").out
        operator.end_silence(silence.id)
        operator.end_silence(later.id)

    assert acknowledged.acknowledgement.comment == "Draining it."
    assert (silence.expires_at - silence.starts_at, later.state) == (timedelta(hours=1), "scheduled")
    assert silenced.silenced_by == [silence.id]
    assert alert.title in alerts
    assert [row["comment"] for row in csv.DictReader(silences.splitlines())] == ["Next.", "Firmware."]
    assert list(atlas.silences()) == []


def test_get_refuses_bad_input_in_one_line(get):
    assert get("assignments", "--cpu", "twelve").is_refusal("cpu")
    assert get("node", "nobody").is_refusal("No node of this name")
    assert get("assignments", "--node", "nobody").is_refusal("No node of this name")
    assert get("pods").is_refusal("KIND")


@pytest.mark.parametrize("page", EXAMPLES)
def test_the_manuals_examples(server, page):
    require(shutil.which("curl"), "curl")
    blocks = re.findall(r"```(sh|python)\n(.*?)```", (REPOSITORY / "docs" / page).read_text(), re.DOTALL)
    environment = clean_environment(
        COREATLAS_SERVER=server.url,
        COREATLAS_TOKEN=server.token("viewer"),
        PATH=os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"],
        no_proxy="127.0.0.1",
    )
    for (language, code), expected in zip(blocks, EXAMPLES[page], strict=True):
        program = ["sh", "-ec"] if language == "sh" else [sys.executable, "-c"]
        result = subprocess.run([*program, code], env=environment, capture_output=True, text=True, timeout=120)
        assert (result.returncode, result.stderr) == (0, ""), code
        assert expected in result.stdout, code


def test_the_served_schema_is_the_committed_one(server):
    assert server.get("schema/").json() == yaml.safe_load((REPOSITORY / "docs/openapi.yaml").read_text())


@pytest.mark.parametrize("node", ["edge-07", None])
def test_schemathesis_finds_no_server_error_and_no_reply_that_breaks_the_schema(server, tmp_path, node):
    # Made-up names only ever reach a 404, so the routes under a node are also run with a real one.
    (tmp_path / "schemathesis.toml").write_text(f'[parameters]\n"path.name" = "{node}"\n' if node else "")
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    arguments = [
        *(os.path.join(os.path.dirname(sys.executable), "schemathesis"), "run", f"{server.url}/api/v1/schema/"),
        *("--header", f"Authorization: Bearer {server.token('viewer')}", "--checks", checks),
        *("--phases", "examples,coverage,fuzzing", "--seed", "1", "--max-examples", "25" if node else "10"),
        *(["--include-path-regex", "name"] if node else []),
        # A viewer would get nothing but 403 from the rest, which the walk of the routes checks.
        *("--exclude-name-regex", r"^(PATCH|DELETE|POST (?!.*(fit|preview|session)/$))|/(users|tokens|audit)/"),
    ]

    result = subprocess.run(
        arguments, cwd=tmp_path, env=clean_environment(no_proxy="127.0.0.1"), capture_output=True, text=True
    )

    assert result.returncode == 0, result.stdout + result.stderr
    assert int(re.search(r"(\d+) generated", result.stdout)[1]) > 50
