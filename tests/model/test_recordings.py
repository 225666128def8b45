"""Every finding of every recording of a real kubelet, given its objects."""

import json
from functools import cache

import pytest

from cpumodel.cpuset import CpuSet
from nodeagent.roots.archive import ArchiveRoot
from nodeagent.scanner import Scanner
from tests.support.hosts import alarms, by_subject, document_from
from tests.support.needs import CAPTURES
from tests.support.recordings import RECORDED_FINDINGS, RECORDINGS

# Pods of one and of three CPUs split cores wherever full-pcpus-only is off.
_ON_V2 = ["core-split 1,9", "core-split 4,12", "init-stranded 13", "numa-misaligned 3-4,11"]
_ON_V1 = ["core-split 2,10", "core-split 6,14", "init-stranded 1,9"]
NOTES = {
    "static-v2-systemd": _ON_V2,
    **dict.fromkeys(("drift", "drift-after-restart", "drift-daemon-reload"), (*_ON_V2, "host-task-on-exclusive 6")),
    **dict.fromkeys(("before-reload", "after-reload"), ("core-split 1,9",)),
    **dict.fromkeys(("static-v1-cgroupfs", "offline-v1", "online-again-v1"), _ON_V1),
    **dict.fromkeys(
        ("strict-reservation", "completed-pod", "resize-refused", "resize-gate-on", "offline-v2"), ("core-split 6-7",)
    ),
}


@cache
def recorded(name):
    root = ArchiveRoot(str(CAPTURES / name / "capture.tar.gz"))
    served = (
        root.read(f"api/{kind}.json", 2**23).replace(b'"lab-node"', b'"node"') for kind in ("pods", "node", "events")
    )
    return document_from(Scanner(root).scan(), *map(json.loads, served), is_single_moment=True)


@pytest.mark.parametrize("name", RECORDINGS)
def test_a_recording_gives_exactly_its_findings(name):
    document = recorded(name)

    notes = [f"{f['code']} {f['cpus']}" for f in document["findings"] if f["severity"] == "info"]
    assert (set(alarms(document)), sorted(notes)) == (RECORDED_FINDINGS.get(name, set()), sorted(NOTES.get(name, ())))
    assert all(finding["message"] and finding["remedy"] and finding["confirm"] for finding in document["findings"])


def test_the_cpusets_after_a_reload_are_predicted_from_before_it():
    before = by_subject(recorded("before-reload"))
    truth = json.loads((CAPTURES / "after-reload/truth.json").read_text())["containers"]
    after = {"{namespace}/{pod}/{container}".format(**c): str(CpuSet.of(c["allowed_cpus"])) for c in truth}

    assert {subject: container["after_reload"] for subject, container in before.items()} == after
    assert after != {subject: container["enforced"] for subject, container in before.items()}
