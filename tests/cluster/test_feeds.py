"""The list and watch protocol, with the failures that a real server does not produce on demand."""

import threading

import pytest

from dashboard.cluster import feed
from dashboard.history.models import Node
from tests.cluster.builders import node, pod, profile


def test_all_pages_make_one_version(rig, monkeypatch):
    monkeypatch.setattr(feed, "PAGE_SIZE", 2)
    rig.show(node("a"), *(pod(f"p{n}", "a") for n in range(5)))
    expired = iter([True])
    rig.api.fault = lambda request: "continue" in request.query and next(expired, False) and request.refuse(410)
    rig.start()

    assert rig.until(rig.pods) == ["p0", "p1", "p2", "p3", "p4"]
    assert rig.versions() == 1


def test_a_bookmark_moves_the_watch_on(rig):
    rig.show(node("a"))
    rig.start()
    rig.until(rig.versions)
    rig.show(node("a"), node("b"))
    version = str(rig.api.catalog.snapshot("Pod")[0])

    rig.until(lambda: rig.asked("pods")[-1].query.get("resourceVersion") == version)
    assert len([request for request in rig.asked("pods") if "limit" in request.query]) == 1


def gone_as_event(request):
    request._start(200, "Transfer-Encoding", "chunked")
    request._send("ERROR", {"kind": "Status", "code": 410})
    return True


@pytest.mark.parametrize("gone", [lambda request: request.refuse(410), gone_as_event], ids=["status", "event"])
def test_gone_replaces_the_list(rig, gone):
    rig.show(node("a"), pod("old", "a"))
    rig.start()
    rig.until(rig.pods)
    rig.api.fault = lambda request: "watch" in request.query and gone(request)
    rig.until_asked_again("pods")
    rig.show(node("a"), pod("new", "a"))

    rig.until(lambda: rig.pods() == ["new"])
    assert rig.versions() == 2


def cut_short(request):
    request._start(200, "Transfer-Encoding", "chunked")
    request.wfile.write(b'20\r\n{"type": "DELE')
    return True


@pytest.mark.parametrize(
    "fault",
    [
        pytest.param(lambda request: request.refuse(429), id="too-many-requests"),
        pytest.param(lambda request: request.refuse(503), id="unavailable"),
        pytest.param(lambda request: request.refuse(403), id="roles-not-read-yet"),
        pytest.param(lambda request: request.refuse(404), id="not-found"),
        pytest.param(lambda request: not threading.Event().wait(3), id="silence"),
        pytest.param(cut_short, id="cut-short"),
    ],
)
def test_a_short_outage_changes_nothing(rig, monkeypatch, fault):
    monkeypatch.setattr(feed, "SILENT_SECONDS", 1.5)
    rig.show(node("a"), pod("old", "a"))
    rig.start()
    rig.until(rig.pods)
    rig.api.fault = lambda request: request.plural == "pods" and fault(request)
    rig.until_asked_again("pods")
    rig.show(node("a"), pod("old", "a"), pod("new", "a"))
    rig.api.fault = None

    rig.until(lambda: rig.pods() == ["new", "old"])
    assert rig.versions() == 2


def test_a_long_outage_makes_the_objects_unknown_and_deletes_nothing(rig):
    rig.show(node("a"), pod("old", "a"))
    rig.start(outage_seconds=0.5)
    before = rig.until(lambda: rig.pods() and rig.objects())
    rig.api.fault = lambda request: request.refuse(503)

    rig.until(lambda: rig.objects().unavailable.keys() >= {"pods", "nodes"})
    assert (rig.objects().pods, rig.objects().nodes) == (None, before.nodes)
    assert set(rig.objects().unavailable.values()) == {"the Kubernetes API cannot be read: it answers HTTP 503"}
    assert not rig.objects().is_deleted
    rig.api.fault = None
    rig.until(lambda: rig.objects() == before)


@pytest.mark.parametrize("parameter", ["limit", "watch"])
def test_a_forbidden_kind_is_named_once_with_its_rule(rig, caplog, parameter):
    rig.show(node("a"), pod("p", "a"))
    rig.api.fault = lambda request: request.plural == "pods" and parameter in request.query and request.refuse(403)
    rig.start()
    rig.until(rig.versions)
    rig.until_asked_again("pods", 3)

    assert rig.objects().pods is None
    assert list(rig.objects().unavailable) == ["pods"]
    assert '{apiGroups: [""], resources: ["pods"], verbs: ["list", "watch"]}' in rig.objects().unavailable["pods"]
    assert (caplog.text.count("forbidden"), rig.versions()) == (1, 1)
    rig.api.fault = None
    rig.until(lambda: rig.pods() and not rig.objects().unavailable)


def test_a_rotated_token_file_is_read_again(rig):
    rig.show(node("a"))
    rig.api.fault = lambda request: request.headers["Authorization"] != "Bearer second" and request.refuse(401)
    rig.start()
    rig.until_asked_again("v1")
    rig.token_file.write_text("second\n")

    assert rig.until(lambda: rig.objects().node).name == "a"


def test_a_kind_may_come_and_go(rig):
    def absent(request):
        return "performance.openshift.io" in request.path and request.refuse(404)

    rig.show(node("a"), profile("ran"))
    rig.api.fault = absent
    rig.start()
    rig.until(lambda: rig.objects().profiles == [])
    rig.api.fault = None
    rig.until(lambda: rig.objects().profiles)
    rig.api.fault = absent
    rig.until(lambda: rig.objects().profiles == [])
    assert rig.versions() == 3


def test_an_older_version_is_found(rig):
    def only_beta(request):
        if request.path.endswith("resource.k8s.io/v1beta1"):
            request.path = request.path.removesuffix("beta1")
            return False
        return request.path.endswith("resource.k8s.io/v1") and request.refuse(404)

    rig.api.fault = only_beta
    rig.start()

    assert "/resource.k8s.io/v1beta1/" in rig.until(lambda: rig.asked("resourceclaims"))[0].path


def test_config_maps_are_read_only_in_the_named_namespace(rig):
    rig.show(node("a"))
    rig.start()
    rig.until(rig.versions)
    assert (rig.objects().cmk_configs, rig.asked("configmaps")) == ([], [])

    rig.start(namespace="cmk")
    assert rig.until(lambda: rig.asked("configmaps"))[0].path.startswith("/api/v1/namespaces/cmk/configmaps?")


def test_a_malformed_object_is_named_on_its_node_and_skipped(rig):
    rig.show(node("a"), node("b"), pod("good", "a"), pod("bad", "a", cpu="lots"), pod("stray", "nowhere"))
    rig.start()

    assert rig.until(rig.pods) == ["good"]
    assert [problem.partition(":")[0] for problem in rig.objects().skipped] == ["Pod default/bad"]
    assert rig.objects("b").skipped == []
    assert {one.name for one in Node.objects.all()} == {"a", "b"}
    rig.show(node("a"), node("b"), pod("bad", "a"))
    rig.until(lambda: rig.pods() == ["bad"] and not rig.objects().skipped)


def test_a_second_list_reads_only_the_objects_that_changed(rig, monkeypatch):
    rig.show(node("a"), pod("same", "a"), pod("grown", "a"))
    rig.start()
    rig.until(rig.pods)
    read, entry_of = [], feed.entry_of
    monkeypatch.setattr(feed, "entry_of", lambda kind, raw, old: read.append(raw) or entry_of(kind, raw, old))
    rig.api.fault = lambda request: "watch" in request.query and request.refuse(410)
    rig.until_asked_again("pods")
    rig.show(node("a"), pod("same", "a"), pod("grown", "a", cpu="3"))

    rig.until(lambda: rig.versions() == 2)
    assert [raw["metadata"]["name"] for raw in read] == ["grown"]
    assert rig.pods() == ["grown", "same"]
