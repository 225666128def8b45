"""Every format of the checkpoint. The checksums are those that a kubelet computes for these values."""

import json
import tarfile

import pytest

from cpumodel.codec import to_builtins
from nodeagent.readers.kubelet.checkpoint import parse_checkpoint
from tests.support.hosts import CHECKPOINT, by_subject, codes, container_id, source
from tests.support.needs import CAPTURES

POD, OTHER_POD = "6f1c2a90-3b7e-4d52-9a41-0c8e5d7b1f23", "b84d07e1-52aa-4c0f-8e36-7d19f4a2c650"
UPF = "telco/upf/app"


def static(default, entries, **more):
    return {"policyName": "static", "defaultCpuSet": default, "entries": entries, **more}


def v4(inner, data_checksum, outer_checksum=1):
    outer = {key: inner[key] for key in ("policyName", "defaultCpuSet", "entries")}
    data = json.dumps(inner, separators=(",", ":"))
    return {**outer, "checksum": outer_checksum, "data": data, "dataChecksum": data_checksum}


V2 = static("0,2-4,6-7", {POD: {"app": "1,5", "setup": "1"}})
RELEASED = {
    "v1": static("0,2-4,6-7", {"3fa9" * 16: "1,5"}, checksum=1172522412),
    "v2": {**V2, "checksum": 1227817571},
    "none": {"policyName": "none", "defaultCpuSet": "", "checksum": 1353318690},
    "v3": static(
        "0,3-4,7",
        {OTHER_POD: {"logger": "2,6", "worker": "1,5"}},
        podEntries={OTHER_POD: {"cpuSet": "1-2,5-6"}},
        checksum=1787280613,
    ),
    "v4": v4(V2, 62311012),
    "v4-baseline": v4(
        static("0,3-4,7", {POD: {"app": "1-2,5-6"}}, baselines={POD: {"app": {"baseline": "1,5"}}}), 2907530263
    ),
}


@pytest.mark.parametrize("name", RELEASED)
def test_checksums_are_verified(name):
    text = json.dumps(RELEASED[name])

    assert parse_checkpoint(text).is_checksum_right is True
    assert parse_checkpoint(text.replace("1,5", "1,4").replace('""', '"0"')).is_checksum_right is False


@pytest.mark.parametrize("archive", sorted(CAPTURES.glob("*/capture.tar.gz")), ids=lambda file: file.parent.name)
def test_a_real_kubelets_checksum(archive):
    with tarfile.open(archive) as files:
        assert parse_checkpoint(files.extractfile(CHECKPOINT).read().decode()).is_checksum_right is True


def test_a_wrong_checksum_is_noted_and_the_grants_still_show(host):
    host.write(CHECKPOINT, json.dumps(static("0,2-8,10-15", {host.uid(UPF): {"app": "1,9"}}, checksum=7)))

    document = host.document()

    assert "checksum" in source(document, "kubelet-checkpoint")["detail"]
    assert (by_subject(document)[UPF]["declared"], codes(document)) == ("1,9", ["restart-unsafe"])


def test_in_v4_the_data_is_what_counts():
    checkpoint = {**RELEASED["v4"], "defaultCpuSet": "0-7", "entries": {}}

    assert to_builtins(parse_checkpoint(json.dumps(checkpoint)).entries) == V2["entries"]


@pytest.mark.parametrize(
    "shape",
    [
        pytest.param(
            v4(static("0", {"u": {"app": "1-4"}}, baselines={"u": {"app": {"baseline": "1-2"}}}), 0), id="baselines"
        ),
        pytest.param(static("0", {"u": {"app": "1-4"}}, promised={"u": {"app": "1-2"}}), id="promised"),
        pytest.param(static("0", {"u": {"app": {"original": "1-2", "resized": "1-4"}}}), id="original-resized"),
        pytest.param(
            v4(static("0", {"u": {"app": "1-4"}}, originals={"u": {"app": {"original": "1-2"}}}), 0), id="originals"
        ),
        pytest.param(
            {"data": json.dumps(static("0", {"u": {"app": "1-4"}}, Allocations={"u": {"app": {"original": "1-2"}}}))},
            id="allocations",
        ),
    ],
)
def test_every_shape_of_a_baseline(shape):
    checkpoint = to_builtins(parse_checkpoint(json.dumps(shape)))

    assert (checkpoint["entries"], checkpoint["baselines"]) == ({"u": {"app": "1-4"}}, {"u": {"app": "1-2"}})


def test_a_grant_that_was_never_resized_is_its_original():
    checkpoint = parse_checkpoint(
        json.dumps(static("0", {"u": {"app": {"original": "1-2", "resized": ""}}}, checksum=5))
    )

    assert (str(checkpoint.entries["u"]["app"]), checkpoint.is_checksum_right) == ("1-2", None)


def test_v1_knows_containers_by_id(host):
    host.write(CHECKPOINT, json.dumps(static("0,2-8,10-15", {container_id(UPF): "1,9"})))

    document = host.document()

    assert (by_subject(document)[UPF]["declared"], document["capacity"]["held"], document["findings"]) == ("1,9", 2, [])


@pytest.mark.parametrize("in_data", [False, True])
def test_the_memory_managers_nodes(host, in_data):
    blocks = [{"numaAffinity": [1], "type": "memory"}, {"numaAffinity": [0, 1], "type": "hugepages-2Mi"}]
    state = {"policyName": "Static", "entries": {host.uid(UPF): {"app": blocks}}}
    host.write("var/lib/kubelet/memory_manager_state", json.dumps({"data": json.dumps(state)} if in_data else state))

    assert [c["memory_nodes"] for c in host.document()["containers"]] == [None, [0, 1]]
