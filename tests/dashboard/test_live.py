"""What the followers of the fleet and of its map are sent."""

import base64
import json

import pytest

from dashboard.history.models import Node
from dashboard.live import owed, roster
from dashboard.live.news import News
from dashboard.live.subscriptions import OfFleet, OfMap
from tests.support.feeds import Feed
from tests.support.stories import report

UPF, AMF, WEB = "telco/upf/app", "telco/amf/app", "shop/web/app"
NAMES = ["a", "b", "c", "d", "e"]


@pytest.fixture
def agents(story):
    return {name: story.agent(name, report({UPF: "1,9", AMF: "2,10"}, [WEB])) for name in NAMES}


@pytest.fixture
def feed(agents, monkeypatch):
    monkeypatch.setattr(owed, "_NODES_PER_FRAME", 2)
    monkeypatch.setattr(roster, "_ROWS_AT_ONCE", 2)
    return Feed(monkeypatch)


def names(frames, field="nodes"):
    return sorted(node["name"] for frame in frames for node in frame[field])


def merged(frames, field):
    return {key: value for frame in frames for key, value in frame[field].items()}


def change(feed, name, **fields):
    summary = json.loads(feed.hub.roster.entries[name].summary) | fields
    feed.publish(News(summaries={name: json.dumps(summary).encode()}))


def test_a_snapshot_comes_in_parts_that_add_up_to_the_list_of_nodes(feed, api):
    frames = feed.follow(OfFleet()).frames()

    assert [(frame["snapshot"], frame["more"]) for frame in frames] == [(True, True), (False, True), (False, False)]
    assert sorted((node for frame in frames for node in frame["nodes"]), key=lambda n: n["name"]) == api.all("nodes/")


def test_a_second_snapshot_reads_no_store(feed, django_assert_num_queries):
    feed.follow(OfFleet()).frames()

    with django_assert_num_queries(0):
        assert names(feed.follow(OfMap()).frames(), "outlines") == NAMES


def test_a_change_does_not_wait_for_the_rest_of_a_snapshot(feed):
    viewer = feed.follow(OfFleet())
    sent = viewer.frame()["nodes"][0]["name"]

    change(feed, sent, pods=["new/pod"])

    assert [node["name"] for node in viewer.frame()["nodes"] if node["pods"] == ["new/pod"]] == [sent]


def test_a_slow_reader_gets_only_the_newest_of_each_node_and_in_parts(feed):
    viewer = feed.follow(OfFleet())
    viewer.frames()

    for pod in ("old/pod", "new/pod"):
        for name in NAMES:
            change(feed, name, pods=[pod])

    assert [[node["pods"] for node in frame["nodes"]] for frame in viewer.frames()] == [
        [["new/pod"]] * count for count in (2, 2, 1)
    ]


def test_a_removed_node_stays_while_its_agent_reports(feed):
    viewer = feed.follow(OfMap())
    viewer.frames()

    change(feed, "a", deleted=True)
    change(feed, "b", deleted=True, in_gap=True)

    [frame] = viewer.frames()
    assert (names([frame], "outlines"), frame["gone"]) == (["a"], ["b"])


def test_after_missed_news_only_the_difference_is_sent(feed, agents, story):
    viewer = feed.follow(OfFleet())
    viewer.frames()
    story.wait(20)
    agents["a"].state(report({UPF: "3,11"}))
    Node.objects.filter(name="b").update(is_deleted=True, is_silent=True)

    feed.hub.resync()

    [frame] = viewer.frames()
    assert ([node["holders"] for node in frame["nodes"]], frame["gone"]) == ([{"telco/upf": "3,11"}], ["b"])


def test_news_during_a_reading_of_the_store_is_not_replaced_by_it(feed, monkeypatch):
    feed.follow(OfFleet()).frames()
    read = roster._summaries_after

    def read_while_a_changes(key):
        rows = read(key)
        if key == 0:
            change(feed, "a", pods=["new/pod"])
        return rows

    monkeypatch.setattr(roster, "_summaries_after", read_while_a_changes)
    feed.hub.resync()

    nodes = [node for frame in feed.follow(OfFleet()).frames() for node in frame["nodes"]]
    assert [node["pods"] for node in nodes if node["name"] == "a"] == [["new/pod"]]


def test_what_nodes_have_in_common_is_sent_once(feed, api):
    feed.follow(OfFleet()).frames()
    for name in NAMES:
        change(feed, name, labels={"kubernetes.io/hostname": name, "zone": "east"})
    whole = api.all("nodes/")[0]["map"]

    frames = feed.follow(OfMap()).frames()

    [(shape_id, shape)] = [item for frame in frames for item in frame["shapes"].items()]
    [(labels_id, labels)] = [item for frame in frames for item in frame["label_sets"].items()]
    assert (shape, labels) == ({"groups": whole["groups"], "frames": whole["frames"]}, {"zone": "east"})
    assert [frame["cores"] for frame in shape["frames"]] == [len(cores) for cores in shape["groups"]]
    outline = frames[0]["outlines"][0]
    assert outline["map"] == {"shape": shape_id, "reserved": whole["reserved"], "exclusive": "1-2,9-10"}
    assert (outline["labels"], outline["hostname"]) == (labels_id, outline["name"])
    assert outline["owners"] == {"telco": "1-2,9-10"}


def test_only_what_is_looked_at_is_sent_in_detail(feed, story):
    percent = bytes([0, 19, 100, 255])
    samples = News(usage={"a": (story.now, percent), "b": (story.now, percent), "c": (story.now, bytes([255]))})
    feed.publish(samples)
    viewer = feed.follow(OfMap())
    frames = viewer.frames()
    assert merged(frames, "load") == {"a": 40, "b": 40, "c": None}
    assert (names(frames), merged(frames, "usage"), merged(frames, "levels")) == ([], {}, {})

    viewer.follower.look(OfMap(detail=frozenset({"a", "unheard-of"}), levels=True))
    frames = viewer.frames()
    assert (names(frames), names(frames, "outlines")) == (["a"], [])
    assert merged(frames, "levels") == {"a": "019-", "b": "019-", "c": "-"}
    assert {name: base64.b64decode(one["percent"]) for name, one in merged(frames, "usage").items()} == {"a": percent}

    for name in ("a", "b"):
        change(feed, name, pods=[])
    frames = viewer.frames()
    assert (names(frames), names(frames, "outlines")) == (["a"], ["a", "b"])


@pytest.mark.parametrize(
    ("words", "namespaces", "expected"),
    [
        pytest.param(["web"], None, {"web": ("shop/web", "")}, id="shared"),
        pytest.param(
            ["telco", "upf"], None, {"telco": ("telco/upf", "1-2,9-10"), "upf": ("telco/upf", "1,9")}, id="two-words"
        ),
        pytest.param(["kubelet"], None, {}, id="not-a-pod"),
        pytest.param(["upf", "web"], ["shop"], {"web": ("shop/web", "")}, id="another-tenants"),
    ],
)
def test_a_search_finds_pods_and_their_cpus(feed, words, namespaces, expected):
    viewer = feed.follow(OfMap(search=tuple(words)), namespaces)

    found = merged(viewer.frames(), "matches")

    on_each = {word: {"pod": pod, "cpus": cpus} for word, (pod, cpus) in expected.items()}
    assert found == dict.fromkeys(NAMES, on_each)
    change(feed, "a", pods=[], holders={})
    assert merged(viewer.frames(), "matches") == {"a": {}}
