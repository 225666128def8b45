"""The examples in the schema. They come from the real model, so they cannot go stale."""

from msgspec.structs import asdict, replace

from cpumodel import answers
from cpumodel.acceptance import Acceptance, Fault
from cpumodel.assemble import build_document
from cpumodel.cpuset import CpuSet
from cpumodel.document import TrackedFinding, TrackedNode
from cpumodel.incidents import group_incidents
from cpumodel.moments import HOUR, MINUTE, SECOND, to_datetime
from cpumodel.objects import NO_OBJECTS
from cpumodel.outliers import Member, find_outliers
from cpumodel.preflight import preflight
from cpumodel.report import Checkpoint, ContainerCgroup, KubeletConfig, NodeReport, PodCgroup, PodName, Source
from cpumodel.simulation.profiles import Shape, build_topology
from cpumodel.summary import summarise
from cpumodel.traits import compare_nodes, traits_of
from cpumodel.verdict.judge import judge_pod
from cpumodel.verdict.shapes import PodDetail

_NOW = 1_767_582_720_000
_NAME = "edge-07"
_ID = "019b8c1f4a00c1d2e3f4a5b6c7d8"
_POD_UID = "6f1c2a90-3b7e-4d52-9a41-0c8e5d7b1f23"
_CONTAINER_ID = "87505d18de0a360c" * 4
_CGROUP = f"/sys/fs/cgroup/kubepods/pod{_POD_UID}/{_CONTAINER_ID}"
_GRANT, _ALLOWED = CpuSet.parse("1,3"), CpuSet.parse("1-3")
_REPORT = NodeReport(
    topology=build_topology(Shape(1, 1, 1, 2)),
    pods=[
        PodCgroup(_POD_UID, "Guaranteed", [ContainerCgroup(_CONTAINER_ID, _CGROUP, True, "app", _ALLOWED, _ALLOWED)])
    ],
    pod_names={_POD_UID: PodName("core5g", "upf-0")},
    checkpoint=Checkpoint("static", CpuSet.parse("0,2"), {_POD_UID: {"app": _GRANT}}),
    kubelet_config=KubeletConfig("static", reserved_cpus=CpuSet.parse("0")),
    sources=[Source("kubelet-checkpoint", "ok")],
)
_DOCUMENT = build_document(_NAME, to_datetime(_NOW), _REPORT)
_SINCE = to_datetime(_NOW - HOUR)
_DRIFT = TrackedFinding(**asdict(_DOCUMENT.findings[0]), id=_ID, since=_SINCE, state="open")
_TIMES = [to_datetime(_NOW - 2 * MINUTE), to_datetime(_NOW - MINUTE)]
_TRACKED = TrackedNode(**{**asdict(_DOCUMENT), "findings": [_DRIFT]}, agent_version="0.1.0", clock_offset_seconds=0.0)
_SERVED = answers.FindingDetail(**asdict(_DRIFT), docs_url=f"/docs/findings/{_DRIFT.code}", acceptance=None)

NODE = answers.NodeDetail(**{**asdict(_TRACKED), "findings": [_SERVED]})
SUMMARY = answers.NodeSummary(**asdict(summarise(NODE, [_SERVED])))
ASSIGNMENT = answers.Assignment(
    **asdict(NODE.containers[0]),
    node=_NAME,
    simulated=False,
    interval=_ID,
    start=_SINCE,
    end=None,
    ended_by_gap=False,
    follows_pool=False,
)
POOL = answers.NodePool(**asdict(NODE.pools[-1]), node=_NAME, simulated=False, since=_SINCE)
FINDING = answers.NodeFinding(
    **asdict(_SERVED), node=_NAME, simulated=False, opened_at=to_datetime(_NOW - HOUR + 30 * SECOND), resolved_at=None
)
EVENT = answers.Event(
    id=_ID,
    at=_SINCE,
    node=_NAME,
    simulated=False,
    kind="cpus-granted",
    message="core5g/upf-0/app was granted CPUs 1,3.",
    subject="core5g/upf-0/app",
    namespace="core5g",
    pod="upf-0",
    cpus=_GRANT,
    code=None,
)
_VERDICT = judge_pod(NODE, NO_OBJECTS, "core5g", "upf-0")
assert _VERDICT
POD = PodDetail(**asdict(_VERDICT), in_gap=False, changes=[EVENT])
INCIDENT = replace(group_incidents([FINDING], {}, lambda _: NODE.observed_at)[0], changes_before=[EVENT])
ACCEPTANCE = Acceptance(
    id=1,
    reason="The pod is recreated in tonight's maintenance window.",
    accepted_by="on-call",
    accepted_at=NODE.observed_at,
    expires_at=to_datetime(_NOW + 24 * HOUR),
    withdrawn_by=None,
    withdrawn_at=None,
    faults=[Fault(_NAME, False, _DRIFT.code, _DRIFT.key, _DRIFT.severity)],
)
UNCHECKED = answers.UncheckedRules(
    node=_NAME, simulated=False, reason="it needs the pods from the API", codes=["pin-missing"], subjects=[]
)
PREFLIGHT = preflight(_DOCUMENT)
_WITHOUT_SMT = build_document(
    "edge-08", NODE.observed_at, replace(_REPORT, topology=build_topology(Shape(1, 1, 1, 2, threads=1)))
)
COMPARISON = compare_nodes([_DOCUMENT, _WITHOUT_SMT])
OUTLIER = find_outliers(
    Member(name, False, {"pool": "edge"}, traits_of(document))
    for name, document in {"edge-06": _DOCUMENT, _NAME: _DOCUMENT, "edge-08": _WITHOUT_SMT}.items()
)[-1]
CPU_HOURS = answers.CpuHours(namespace="core5g", simulated=False, cpu_hours=48.0)
USAGE = answers.UsageSeries(
    node=_NAME,
    simulated=False,
    step=60,
    times=_TIMES,
    cpus=[0, 1, 2, 3],
    mean=[None, [4.5, 99.8, 12.0, 100.0]],
    peak=[None, [9, 100, 31, 100]],
    gaps=[answers.Gap(*_TIMES)],
)
CONTAINER_USAGE = answers.ContainerUsageSeries(
    node=_NAME,
    simulated=False,
    step=60,
    times=_TIMES,
    containers=[
        answers.ContainerSeries(
            id=_CONTAINER_ID,
            subject="core5g/upf-0/app",
            namespace="core5g",
            pod="upf-0",
            name="app",
            cpu_seconds=[None, 119.9],
            cpus_used=[None, 1.998],
            throttled_seconds=[None, 0.0],
            throttled_percent=[None, 0.0],
        )
    ],
)
