"""PodResources: a real kubelet's replies, served over HTTP/2 on a Unix socket. The lab tests the kubelet's own."""

import json
import tarfile

import pytest

from cpumodel.cpuset import CpuSet
from nodeagent.readers.kubelet.pod_resources import parse_pod_resources
from nodeagent.roots.folder import FolderRoot
from nodeagent.scanner import Scanner
from tests.support.hosts import CHECKPOINT, CONFIG, alarms, by_subject, document_of, source
from tests.support.needs import CAPTURES
from tests.support.pod_resources import serving_pod_resources


def recorded(name, file):
    with tarfile.open(CAPTURES / name / "capture.tar.gz") as files:
        return files.extractfile(f"api/podresources-{file}").read()


def serving(root, name, refusals=0):
    replies = {"List": recorded(name, "list.pb"), "GetAllocatableResources": recorded(name, "allocatable.pb")}
    return serving_pod_resources(root, replies.get, refusals)


@pytest.fixture
def node(tmp_path):
    with tarfile.open(CAPTURES / "drift/capture.tar.gz") as files:
        files.extractall(tmp_path / "node", filter="data")
    return tmp_path / "node"


@pytest.mark.parametrize("name", ["drift", "fragmented", "policy-none", "smt-alignment"])
def test_replies_decode_as_grpcurl_decodes_them(name):
    decoded = parse_pod_resources(recorded(name, "list.pb"), recorded(name, "allocatable.pb"))

    pods, allocatable = (json.loads(recorded(name, file)) for file in ("list.json", "allocatable.json"))
    assert decoded.allocatable == CpuSet.of(map(int, allocatable.get("cpuIds", [])))
    assert {(c.namespace, c.pod, c.name): c.cpus for c in decoded.containers} == {
        (pod["namespace"], pod["name"], c["name"]): CpuSet.of(map(int, c["cpuIds"]))
        for pod in pods["podResources"]
        for c in pod["containers"]
        if "cpuIds" in c
    }


def test_unpacked_numbers_and_unknown_fields():
    assert str(parse_pod_resources(b"", b"\x10\x03\x10\x80\x01\x79" + bytes(8)).allocatable) == "3,128"
    with pytest.raises(ValueError, match="cut short"):
        parse_pod_resources(recorded("drift", "list.pb")[:-1], b"")


def test_the_allocatable_cpus_are_asked_for_again_when_the_kubelet_has_restarted(host):
    scanner, asked = Scanner(FolderRoot(str(host.root))), []
    for cpu in (3, 5):
        replies = {"List": b"", "GetAllocatableResources": bytes([0x10, cpu])}
        with serving_pod_resources(host.root, lambda method, replies=replies: asked.append(method) or replies[method]):
            for number in range(2):
                host.start(f"shop/web-{cpu}-{number}/app")

                assert list(scanner.scan_changes().report.pod_resources.allocatable) == [cpu]
        host.remove("var/lib/kubelet/pod-resources")

    assert asked == ["List", "GetAllocatableResources", "List"] * 2


def test_the_running_kubelet_knows_its_reserved_set_better_than_its_file(node):
    (node / CONFIG).write_text("reservedSystemCPUs: 7\n")

    with serving(node, "drift", refusals=1):
        document = document_of(FolderRoot(str(node)))

    assert (document["pools"][0]["cpus"], source(document, "pod-resources")["status"]) == ("0,8", "ok")


def test_without_the_checkpoint_grants_are_still_judged(node):
    (node / CHECKPOINT).unlink()

    with serving(node, "drift"):
        document = document_of(FolderRoot(str(node)))

    assert alarms(document) == ["cpuset-drift", "exclusive-overlap"]
    assert (by_subject(document)["shop/burstable/app"]["declared"], document["capacity"]["free"]) == (None, None)


def test_a_finished_pod_in_the_list_holds_nothing(host):
    host.remove(CHECKPOINT)

    with serving(host.root, "drift"):
        document = host.document()

    assert not any(container["exclusive"] for container in document["containers"])


def test_a_grant_is_named_before_its_pod_has_logs(node):
    next((node / "var/log/pods").glob("telco_one-cpu_*")).rename(node / "elsewhere")
    next((node / "var/log/containers").glob("one-cpu_*")).unlink()

    with serving(node, "drift"):
        assert "telco/one-cpu/app" in by_subject(document_of(FolderRoot(str(node))))


def test_a_socket_that_nobody_answers_is_named_and_a_capture_keeps_replies(cli, node, tmp_path):
    with serving(node, "drift"):
        cli("capture", tmp_path / "out.tar.gz", "--root", node)

    assert "kubelet.sock" in source(document_of(FolderRoot(str(node))), "pod-resources")["detail"]
    captured = json.loads(cli("inspect", "--json", "--root", tmp_path / "out.tar.gz").out)
    assert source(captured, "pod-resources")["status"] == "ok"
