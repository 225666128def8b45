"""The examples in the schema. They come from the real model, so they cannot go stale."""

from msgspec.structs import asdict

from cpumodel import answers
from cpumodel.assemble import build_document
from cpumodel.cpuset import CpuSet
from cpumodel.document import TrackedFinding, TrackedNode
from cpumodel.moments import HOUR, MINUTE, SECOND, to_datetime
from cpumodel.report import Checkpoint, ContainerCgroup, KubeletConfig, NodeReport, PodCgroup, PodName, Source
from cpumodel.simulation.profiles import Shape, build_topology
from cpumodel.summary import summarise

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

NODE = TrackedNode(**{**asdict(_DOCUMENT), "findings": [_DRIFT]}, agent_version="0.1.0", clock_offset_seconds=0.0)
SUMMARY = summarise(NODE, [_DRIFT])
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
    **asdict(_DRIFT), node=_NAME, simulated=False, opened_at=to_datetime(_NOW - HOUR + 30 * SECOND), resolved_at=None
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
