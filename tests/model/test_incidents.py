from graphlib import TopologicalSorter
from itertools import count

import pytest
from msgspec.structs import replace

from cpumodel import incidents
from cpumodel.acceptance import Accepted
from cpumodel.answers import NodeFinding
from cpumodel.cpuset import CpuSet
from cpumodel.moments import MINUTE, to_datetime

UPF, WEB = "telco/upf-0/app", "shop/web-0/app"
NOW = to_datetime(1000 * MINUTE)
_IDS = count()


def finding(code, *subjects, node="a", cpus="", severity="warning", since=0, until=None, **more):
    fields = {"key": "", "title": code, "simulated": False, "acceptance": None} | more
    return NodeFinding(
        **fields,
        code=code,
        severity=severity,
        subjects=list(subjects),
        cpus=CpuSet.parse(cpus),
        message="",
        remedy="",
        docs_url="",
        id=f"{next(_IDS):04}",
        node=node,
        state="open" if until is None else "resolved",
        since=to_datetime(since * MINUTE),
        opened_at=to_datetime(since * MINUTE),
        resolved_at=None if until is None else to_datetime(until * MINUTE),
    )


def grouped(*findings, workloads=None):
    return incidents.group_incidents(findings, workloads or {}, lambda _: NOW)


@pytest.mark.parametrize(
    ("findings", "expected"),
    [
        pytest.param(
            [finding("exclusive-overlap", UPF, WEB), finding("cpuset-drift", WEB)],
            [["cpuset-drift", "exclusive-overlap"]],
            id="a-drift-with-its-overlap",
        ),
        pytest.param(
            [finding("exclusive-overlap", UPF, WEB), finding("cpuset-drift", UPF)],
            [["cpuset-drift"], ["exclusive-overlap"]],
            id="the-victims-drift-is-another-matter",
        ),
        pytest.param(
            [finding("exclusive-overlap", UPF, WEB, node="b"), finding("cpuset-drift", WEB)],
            [["cpuset-drift"], ["exclusive-overlap"]],
            id="so-is-a-drift-on-another-node",
        ),
        pytest.param(
            [finding("exclusive-overlap", UPF, WEB, since=9), finding("cpuset-drift", WEB, until=5)],
            [["cpuset-drift"], ["exclusive-overlap"]],
            id="or-at-another-time",
        ),
        pytest.param(
            [finding("exclusive-overlap", UPF, WEB), finding("restart-unsafe"), finding("shared-pool-empty")],
            [["shared-pool-empty", "exclusive-overlap", "restart-unsafe"]],
            id="an-empty-pool",
        ),
        pytest.param(
            [finding("granted-cpu-offline", UPF, cpus="4"), finding("restart-unsafe", cpus="4")],
            [["granted-cpu-offline", "restart-unsafe"]],
            id="an-offline-cpu",
        ),
        pytest.param(
            [finding("granted-cpu-offline", UPF, cpus="4"), finding("restart-unsafe")],
            [["granted-cpu-offline"], ["restart-unsafe"]],
            id="a-checkpoint-that-is-wrong-anyway",
        ),
        pytest.param(
            [finding("source-unreadable", key="cgroups"), finding("source-unreadable", key="dra", node="b")],
            [["source-unreadable"], ["source-unreadable"]],
            id="two-sources",
        ),
        pytest.param(
            [finding("node-silent", "a"), finding("node-silent", "b", node="b")], [["node-silent"]], id="two-silent"
        ),
        pytest.param(
            [finding("node-silent", "a"), finding("node-silent", "b", node="b", simulated=True)],
            [["node-silent"], ["node-silent"]],
            id="simulated-apart",
        ),
    ],
)
def test_one_cause_is_one_incident(findings, expected):
    assert sorted(incident.codes for incident in grouped(*findings)) == expected


def test_a_workload_is_one_incident_across_nodes_and_another_is_another():
    drifts = [
        finding("cpuset-drift", "telco/upf-1/app", node="b", since=7),
        finding("cpuset-drift", UPF, since=3),
        finding("cpuset-drift", WEB, since=9),
    ]
    workloads = dict.fromkeys([("a", UPF), ("b", "telco/upf-1/app")], "telco/StatefulSet/upf")

    assert [
        (one.workload, one.nodes, one.first_seen, one.last_seen) for one in grouped(*drifts, workloads=workloads)
    ] == [
        ("shop/Pod/web-0", ["a"], to_datetime(9 * MINUTE), NOW),
        ("telco/StatefulSet/upf", ["a", "b"], to_datetime(3 * MINUTE), NOW),
    ]


def test_a_fault_that_flaps_is_one_incident_and_one_that_returns_much_later_is_another():
    spans = [(0, 2), (5, 8), (100, None)]

    later, earlier = grouped(*(finding("cpuset-drift", UPF, since=since, until=until) for since, until in spans))

    assert (earlier.state, len(earlier.findings), earlier.last_seen) == ("resolved", 2, to_datetime(8 * MINUTE))
    assert (later.state, len(later.findings)) == ("open", 1)
    assert later.id != earlier.id


def test_an_incident_is_accepted_only_once_all_of_its_findings_are():
    accepted = Accepted(id=1, reason="Known.", accepted_by="me", accepted_at=NOW, expires_at=NOW)
    drift, overlap = finding("cpuset-drift", WEB), finding("exclusive-overlap", UPF, WEB, severity="critical")

    (partly,) = grouped(drift, replace(overlap, acceptance=accepted))
    (wholly,) = grouped(replace(drift, acceptance=accepted), replace(overlap, acceptance=accepted))

    assert [(one.state, one.severity) for one in (partly, wholly)] == [("open", "warning"), ("accepted", "critical")]


def test_no_code_is_its_own_cause():
    assert set(TopologicalSorter(incidents._CAUSES).static_order()) >= incidents._CAUSES.keys()
