import pytest

from dashboard.search import past, present
from dashboard.search.words import parse_words
from tests.dashboard.conftest import Api
from tests.support.stories import report


def names(found, kind):
    return ["/".join(filter(None, (one.get("namespace"), one.get("name", one.get("code"))))) for one in found[kind]]


@pytest.fixture
def fleet(story):
    """`telco/upf-1` ends before `telco/upf-old`, and `bank/upf-0` moves from one node to the other."""
    shared = ["shop/my-upf/app", "shop/upf/app", "shop/upf-a/app"]
    edge = story.agent("edge-10", report({"telco/upf-1/app": "2,10", "telco/upf-old/app": "3", "bank/upf-0/db": "4"}))
    other = story.agent("edge-2", report({"telco/upf-10/app": "1,9"}, shared))
    story.agent("Far-Edge", report({"telco/du/app": "1,9"}, enforced={"telco/du/app": "1"}))
    story.wait(20)
    edge.state(report({"telco/upf-old/app": "3"}))
    other.state(report({"telco/upf-10/app": "1,9", "bank/upf-0/db": "4"}, shared))
    story.wait(20)
    edge.state(report())
    story.wait(60)
    return edge, other


@pytest.mark.parametrize(
    ("text", "words"),
    [
        pytest.param(" Telco/UPF-0\n", ["telco/upf-0"], id="case-and-space"),
        pytest.param("“telco/upf-0/app”.", ["telco/upf-0"], id="from-a-message"),
        pytest.param("pod/upf-0", ["upf-0"], id="from-kubectl"),
        pytest.param("pods/upf-0/app", ["pods/upf-0"], id="a-namespace-called-pods"),
        pytest.param("telco\tupf-0 telco", ["telco", "upf-0"], id="two-columns"),
        pytest.param("edge-07.example.", ["edge-07.example"], id="dots"),
    ],
)
def test_a_pasted_name_reads_like_a_typed_one(text, words):
    assert parse_words(text) == words


def test_the_closest_match_comes_first_and_then_what_is_pinned(fleet, api):
    found = api.json("search/", q="upf")

    assert [
        (name, pod["match"], pod["owned"]) for name, pod in zip(names(found, "pods"), found["pods"], strict=True)
    ] == [
        ("shop/upf", "exact", None),
        ("bank/upf-0", "start", "4"),
        ("telco/upf-10", "start", "1,9"),
        ("shop/upf-a", "start", None),
        ("shop/my-upf", "part", None),
    ]
    assert (names(found, "ended_pods"), found["more"]) == (["telco/upf-old", "telco/upf-1"], [])
    assert api.json("search/", q="upf", limit=2)["more"] == ["pods"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("EDGE", {"nodes": ["edge-2", "edge-10", "Far-Edge"]}),
        ("far-edge", {"nodes": ["Far-Edge"]}),
        ("telco/upf-1", {"pods": ["telco/upf-10"], "ended_pods": ["telco/upf-1"]}),
        ("bank upf", {"pods": ["bank/upf-0"]}),
        ("telco far", {"pods": ["telco/du"]}),
        ("upf edge-10", {"ended_pods": ["telco/upf-old", "telco/upf-1"]}),
        ("bank/", {"pods": ["bank/upf-0"], "namespaces": ["bank"]}),
        ("drift cpuset", {"findings": ["cpuset-drift"]}),
        *((text, {}) for text in ("%", "u_f", "\\", "static", "ü")),
    ],
)
def test_what_a_text_finds(fleet, api, text, expected):
    found = api.json("search/", q=text)

    assert {kind: names(found, kind) for kind in found if found[kind]} == expected


def test_a_whole_name_is_found_however_many_begin_with_it(fleet, api, monkeypatch):
    monkeypatch.setattr(present, "_MOST_RANKED", 1)
    monkeypatch.setattr(past, "_MOST_ROWS", 1)

    assert names(api.json("search/", q="upf"), "pods") == ["shop/upf"]
    assert names(api.json("search/", q="upf-1"), "ended_pods") == ["telco/upf-1"]


def test_an_ended_pod_has_a_verdict_at_its_last_moment(fleet, api):
    (pod,) = api.json("search/", q="telco/upf-1")["ended_pods"]
    verdict = api.json("pods/telco/upf-1/", at=pod["last_observed_at"])

    assert (pod["match"], pod["node"], verdict["cpus"]) == ("exact", "edge-10", "2,10")


def test_a_pod_on_a_silent_node_has_not_ended(story, fleet, api):
    fleet[1].disconnect()
    story.wait(300)
    found = api.json("search/", q="upf-10")

    assert ([pod["in_gap"] for pod in found["pods"]], found["ended_pods"]) == ([True], [])


def test_a_code_counts_the_nodes_where_it_needs_attention(fleet, api, operator):
    def first():
        return api.json("search/", q="drift")["findings"][0]

    assert first() == {"code": "cpuset-drift", "match": "part", "nodes": 1, "severity": "critical"}
    opened = [one["id"] for one in api.all("findings/", state="open")]
    assert operator.post("acceptances/", findings=opened, reason="Known", expires_at="1d").status_code == 201
    assert (first()["nodes"], first()["severity"]) == (0, None)


def test_a_tenant_finds_only_its_own(fleet, client):
    tenant = Api(client, namespaces=["bank"])
    found = tenant.json("search/", q="upf", limit=1)

    assert (names(found, "pods"), found["ended_pods"], found["more"]) == (["bank/upf-0"], [], [])
    assert not any(tenant.json("search/", q="telco/").values())
    assert tenant.json("search/", q="cpuset-drift")["findings"][0]["nodes"] == 0


@pytest.mark.parametrize("text", ["", '""', "a b c d e f g h i", "a\0", "a" * 1001])
def test_no_words_or_too_many_are_refused(api, text):
    reply = api.get("search/", q=text)

    assert (reply.status_code, list(reply.json())) == (400, ["q"])
