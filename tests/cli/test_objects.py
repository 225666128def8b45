"""`inspect --objects`, on the recordings and on files as people save them."""

import json
import tarfile

import pytest
import yaml

from tests.support.hosts import alarms, by_subject, source
from tests.support.needs import CAPTURES
from tests.support.recordings import RECORDED_FINDINGS, RECORDINGS, unchecked_in

NODE = {"apiVersion": "v1", "kind": "Node", "metadata": {"name": "node", "labels": {"pool": "ran", "tier": "1"}}}


@pytest.fixture
def inspect(cli, tmp_path):
    def run(root, *contents):
        flags = []
        for number, content in enumerate(contents):
            (tmp_path / f"{number}.txt").write_bytes(content.encode() if isinstance(content, str) else content)
            flags += ["--objects", tmp_path / f"{number}.txt"]
        return cli("inspect", "--json", "--root", root, *flags)

    return run


@pytest.mark.parametrize("name", RECORDINGS)
def test_recordings_with_their_objects(inspect, name):
    with tarfile.open(CAPTURES / name / "capture.tar.gz") as files:
        objects = [files.extractfile(f"api/{kind}.json").read() for kind in ("pods", "node", "events")]

    document = json.loads(inspect(CAPTURES / name / "capture.tar.gz", *objects).out)

    assert set(alarms(document)) == RECORDED_FINDINGS.get(name, set())
    assert {entry["code"] for entry in document["unchecked"]} == unchecked_in(name)
    for truth in json.loads((CAPTURES / name / "truth.json").read_text())["containers"]:
        if truth["state"] == "running":
            container, request = (
                by_subject(document)["{namespace}/{pod}/{container}".format(**truth)],
                truth["cpu_request"] or "0",
            )
            asked = int(request[:-1]) / 1000 if request.endswith("m") else int(request)
            assert (container["asked"], container["kind"]) == (asked, truth["kind"])
    if name == "smt-alignment":
        assert document["pools"][0]["cpus"] == "0-1"


@pytest.mark.parametrize(
    "save",
    [
        pytest.param(lambda objects: yaml.safe_dump_all(objects), id="yaml-documents"),
        pytest.param(
            lambda objects: f"# mine\n---\n{yaml.safe_dump_all(objects)}---\n".replace("\n", "\r\n"), id="crlf"
        ),
        pytest.param(lambda objects: yaml.safe_dump({"kind": "List", "items": objects}).encode("utf-16"), id="utf-16"),
        pytest.param(
            lambda objects: json.dumps({"kind": "List", "items": objects}).encode("utf-8-sig"), id="marked-json"
        ),
        pytest.param(
            lambda objects: yaml.safe_dump_all(objects).replace("'2'", "2.0").replace("'1'", "1"), id="bare-numbers"
        ),
        pytest.param(lambda objects: json.dumps([*objects, {"kind": "Secret", "data": 5}]), id="among-other-kinds"),
    ],
)
def test_files_read_alike(inspect, host, save):
    document = json.loads(inspect(host.root, save([NODE, host.pod_object("telco/upf", app=2)])).out)

    assert (document["name"], document["labels"], document["findings"]) == ("node", NODE["metadata"]["labels"], [])
    assert by_subject(document)["telco/upf/app"]["asked"] == 2


def test_one_malformed_object_is_named_and_skipped(inspect, host):
    broken = host.pod_object("shop/web", app="lots")

    result = inspect(host.root, json.dumps([NODE, broken, host.pod_object("telco/upf", app=2)]))

    document = json.loads(result.out)
    assert (result.status, [container["asked"] for container in document["containers"]]) == (0, [None, 2])
    assert all(
        "Pod shop/web" in text and "'lots'" in text for text in (result.err, source(document, "cluster")["detail"])
    )


def test_a_malformed_pod_of_another_node_is_no_fault_of_this_one(inspect, host):
    broken = host.pod_object("shop/web", app="lots")
    broken["spec"]["nodeName"] = "another"

    assert json.loads(inspect(host.root, json.dumps([NODE, broken])).out)["findings"] == []


def test_objects_that_count_for_nothing_are_pointed_out(inspect, host):
    assert "'pod'" in inspect(host.root, json.dumps({"kind": "pod"})).err
    unscheduled = {"kind": "Pod", "metadata": {"name": "web"}, "spec": {"containers": []}}
    assert "Pod web has no spec.nodeName" in inspect(host.root, json.dumps(unscheduled)).err
    assert inspect(host.root, json.dumps(unscheduled | {"status": {"phase": "Pending"}})).err == ""
    host.write("etc/hostname", "another\n")
    assert "--node" in inspect(host.root, json.dumps(host.pod_object("shop/web"))).err


def test_a_root_without_a_host_name_is_the_one_node_that_the_objects_name(inspect, host):
    assert json.loads(inspect(host.root, json.dumps(host.pod_object("shop/web"))).out)["name"] == "node"


ALIAS_BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no Kubernetes object"),
        ("NAME  READY\nweb  1/1\n", "no Kubernetes object"),
        ('{"kind": [', "line"),
        (ALIAS_BOMB, "aliases"),
    ],
)
def test_a_file_that_cannot_be_read_exits_2(inspect, host, content, cause):
    assert inspect(host.root, content).is_refusal(cause)
