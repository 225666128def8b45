import pytest
from msgspec.structs import replace

from cpumodel.assemble import build_document
from cpumodel.cpuset import CpuSet
from cpumodel.moments import MINUTE, SECOND, rfc3339, to_datetime
from cpumodel.objects import UNWATCHED
from cpumodel.timeline import Timeline
from tests.support.manifests import objects_from, rejected_pod
from tests.support.stories import MIDNIGHT, configured, report

CODES = ("pool-fragmented", "admission-loop")
THREE_AND_THREE = report({"a/a/app": "1-2,9", "b/b/app": "4-6,12-13"})
ALIGNED = configured(THREE_AND_THREE, topology_policy="single-numa-node")


def findings(state, *raw_objects, at=MIDNIGHT):
    document = build_document("node", to_datetime(at), state, objects=objects_from(raw_objects))
    return {finding.code: finding for finding in document.findings if finding.code in CODES}


def failures(number, seconds_apart=1, cpus=4, **details):
    times = (rfc3339(MIDNIGHT - n * seconds_apart * SECOND) for n in range(number))
    return [rejected_pod(f"upf-{n}", cpus, time, **details) for n, time in enumerate(times)]


def event(name, number, uid=None):
    regarding = {"kind": "Pod", "namespace": "telco", "name": name, "uid": uid or f"uid-{number}"}
    details = {"reason": "SMTAlignmentError", "source": {"host": "node"}, "firstTimestamp": rfc3339(MIDNIGHT - number)}
    return {"kind": "Event", "metadata": {"name": f"event-{number}"}, "involvedObject": regarding, **details}


def test_200_failed_pods_of_a_replica_set_are_one_loop_and_make_fragmentation_a_warning():
    found = findings(ALIGNED, *failures(200))

    assert [found[code].severity for code in CODES] == ["warning", "critical"]
    assert "6 free CPUs (3 and 3 by NUMA node)" in found["pool-fragmented"].message
    assert found["admission-loop"].message == (
        "The kubelet rejected 200 pods of telco/upf within 5 minutes, with TopologyAffinityError: single-numa-node "
        "wants the 4 CPUs of the container app on one NUMA node, and the NUMA nodes have 3 and 3 free."
    )


@pytest.mark.parametrize(
    "pods",
    [
        pytest.param([], id="nobody-was-rejected"),
        pytest.param(failures(1, cpus=7), id="more-than-is-free"),
        pytest.param(failures(1, cpus=2), id="it-would-fit-by-now"),
        pytest.param(failures(1, reason="UnexpectedAdmissionError", message="no healthy devices"), id="for-a-device"),
    ],
)
def test_fragmentation_without_a_victim_is_a_note(pods):
    assert findings(ALIGNED, *pods)["pool-fragmented"].severity == "info"


@pytest.mark.parametrize(
    "state",
    [
        pytest.param(THREE_AND_THREE, id="no-topology-policy"),
        pytest.param(
            configured(
                report({"a/a/app": "2,10"}), options={"full-pcpus-only": "true"}, reserved_cpus=CpuSet.parse("0-1")
            ),
            id="siblings-of-reserved-cpus",
        ),
        pytest.param(configured(THREE_AND_THREE, topology_policy="best-effort"), id="best-effort-may-span"),
        pytest.param(configured(report({"a/a/app": "1,9"}), topology_policy="single-numa-node"), id="a-node-is-empty"),
        pytest.param(
            configured(report({"a/a/app": "1-3,9-11", "a/b/app": "4"}), topology_policy="restricted"), id="all-in-one"
        ),
    ],
)
def test_what_is_not_fragmented(state):
    assert findings(state) == {}


@pytest.mark.parametrize(
    ("raw_objects", "minutes_later"),
    [
        pytest.param(failures(2), 0, id="two"),
        pytest.param(failures(200), 5, id="old"),
        pytest.param(failures(9, seconds_apart=151), 0, id="far-apart"),
        pytest.param(failures(3, owner=None), 0, id="three-bare-pods"),
        pytest.param(failures(3, reason="Evicted"), 0, id="evicted"),
        pytest.param(
            [*failures(2), *(event(f"upf-{n}", n, f"uid-upf-{n}") for n in range(2))],
            0,
            id="a-pod-and-its-event-are-one",
        ),
    ],
)
def test_what_is_not_a_loop(raw_objects, minutes_later):
    assert "admission-loop" not in findings(ALIGNED, *raw_objects, at=MIDNIGHT + minutes_later * MINUTE)


@pytest.mark.parametrize(
    "names",
    [["upf-0"] * 3, [f"upf-2945304{n}-bcdfg" for n in range(3)], ["upf-x7k2p", "upf-bq9zd", "upf-7d9c5b6f48-m2w4v"]],
)
def test_a_loop_shows_in_events_alone_where_the_failed_pods_are_deleted(names):
    loop = findings(ALIGNED, *(event(name, number) for number, name in enumerate(names)))["admission-loop"]

    assert loop.subjects == ["telco/Workload/upf"]


@pytest.mark.parametrize(
    ("details", "words"),
    [
        ({"reason": "UnexpectedAdmissionError", "message": "[memorymanager] failed"}, "the cause is memory, not CPUs"),
        ({"reason": "UnexpectedAdmissionError", "message": "no healthy devices"}, "the cause is a device, not CPUs"),
        ({"cpus": 2}, "its CPUs alone would fit now"),
    ],
)
def test_a_memory_or_device_cause_is_named_as_that(details, words):
    assert words in findings(ALIGNED, *failures(3, **details))["admission-loop"].message


def loop_history(*objects_by_second):
    timeline, changes = Timeline("node", None), {0: objects_from(failures(3)), **dict(objects_by_second)}
    for second in range(0, 600, 10):
        if second in changes:
            timeline.objects_changed(MIDNIGHT + second * SECOND, changes[second])
        timeline.heard(MIDNIGHT + second * SECOND + 1, replace(ALIGNED) if second % 200 == 0 else None)
    episodes = (e for e in timeline.take_entries().episodes if e.finding.code == "admission-loop")
    return [(episode.state, (episode.changed_at - MIDNIGHT) // SECOND) for episode in episodes]


def test_a_loop_ends_five_minutes_after_its_rejections_and_does_not_come_back():
    assert loop_history() == [("pending", 0), ("open", 30), ("resolved", 298)]


def test_time_alone_does_not_end_a_loop_while_the_api_is_out_of_sight():
    history = loop_history((100, UNWATCHED), (500, objects_from(failures(3))))

    assert history == [("pending", 0), ("open", 30), ("resolved", 500)]
