"""Real sysfs trees and recordings of a real kubelet, against answers from other tools."""

import json
from xml.etree import ElementTree

import pytest

from coreatlas.cli import main
from cpumodel.cpuset import CpuSet
from tests.support.hosts import alarms
from tests.support.needs import CAPTURES, MACHINES
from tests.support.recordings import NEEDS_OBJECTS, RECORDED_FINDINGS, RECORDINGS, unchecked_in

NO_MACHINES = pytest.param(None, marks=pytest.mark.skip(reason="the machines' archives are not beside the checkout"))


@pytest.fixture
def inspect(capsys):
    def run(root, *flags):
        assert main(["inspect", "--root", str(root), *flags]) == 0
        return capsys.readouterr().out

    return run


def drawn_cpus(boxes):
    for box in boxes:
        yield from (cpu for core in box["cores"] for cpu in CpuSet.parse(core))
        yield from drawn_cpus(box["boxes"])


@pytest.mark.parametrize("name", sorted(file.stem for file in MACHINES.glob("*.json")) or [NO_MACHINES])
def test_topology(name, inspect):
    answer = json.loads((MACHINES / f"{name}.json").read_text())
    document = json.loads(inspect(MACHINES / f"{name}.tar.gz", "--json"))
    topology = document["topology"]

    found = {
        **{key: topology[key] for key in ("online", "offline")},
        **{key: [group["cpus"] for group in topology[key]] for key in ("sockets", "cores", "l3")},
        "numa": {str(node["id"]): node["cpus"] for node in topology["numa"]},
        "kinds": sorted(kind["cpus"] for kind in topology["kinds"]),
    }
    expected = {**answer, "kinds": sorted(answer.get("kinds", []))}
    settled = [key for key in found if f"{key} left out" not in answer["oracles"]]
    assert {key: found[key] for key in settled} == {key: expected[key] for key in settled}
    assert document["findings"] == []

    present = list(CpuSet.parse(answer["online"]) | CpuSet.parse(answer["offline"]))
    assert sorted(drawn_cpus(document["layout"])) == present
    picture = ElementTree.fromstring(inspect(MACHINES / f"{name}.tar.gz", "--svg"))
    assert sorted(int(cell.get("data-cpu")) for cell in picture.iterfind(".//*[@data-cpu]")) == present


@pytest.mark.parametrize("name", RECORDINGS)
def test_recording(name, inspect):
    truth = json.loads((CAPTURES / name / "truth.json").read_text())
    document = json.loads(inspect(CAPTURES / name / "capture.tar.gz", "--json"))

    found = [
        (c["namespace"], c["pod"], c["name"], c["qos"], c["enforced"], c["affinity"])
        for c in document["containers"]
        if c["running"]
    ]
    expected = [
        (
            *(c[key] for key in ("namespace", "pod", "container", "qos")),
            str(CpuSet.of(c["allowed_cpus"])),
            str(CpuSet.union(CpuSet.parse(thread["cpus"]) for thread in c["threads"])),
        )
        for c in truth["containers"]
        if c["state"] == "running"
    ]
    assert sorted(found) == sorted(expected)
    assert set(alarms(document)) == RECORDED_FINDINGS.get(name, set()) - NEEDS_OBJECTS - {"pool-fragmented"}
    assert {entry["code"] for entry in document["unchecked"]} <= NEEDS_OBJECTS | unchecked_in(name)
    assert all(c["usage"]["cpu_seconds"] > 0 for c in document["containers"] if c["running"])


def test_drift_names_who_and_where(inspect):
    document = json.loads(inspect(CAPTURES / "drift/capture.tar.gz", "--json"))

    assert [(f["code"], f["cpus"], f["subjects"]) for f in document["findings"] if f["severity"] != "info"] == [
        ("cpuset-drift", "1", ["telco/three-b/app"]),
        ("exclusive-overlap", "1", ["telco/one-cpu/app", "telco/three-b/app"]),
    ]
