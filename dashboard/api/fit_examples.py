"""The schema's examples of fit, capacity and waste, from the real model."""

from cpumodel.assemble import explain_node
from cpumodel.cpuset import CpuSet
from cpumodel.fit.capacity import headroom_of, part_of
from cpumodel.fit.demand import Demand
from cpumodel.fit.fleet import fit
from cpumodel.fit.sites import site_of
from cpumodel.fit.waste import Holding, WastedGrant, grouped
from cpumodel.moments import HOUR
from cpumodel.objects import NO_OBJECTS
from cpumodel.report import Checkpoint, KubeletConfig, NodeReport
from cpumodel.simulation.profiles import Shape, build_topology

_NOW = 1_767_582_720_000
_TOPOLOGY = build_topology(Shape(1, 1, 1, 4))
_REPORT = NodeReport(
    topology=_TOPOLOGY,
    pods=[],
    checkpoint=Checkpoint("static", _TOPOLOGY.online),
    kubelet_config=KubeletConfig("static", reserved_cpus=CpuSet.parse("0,4")),
)
_STATE = explain_node("edge-07", _REPORT, NO_OBJECTS)
_PART = part_of(site_of(_STATE), _STATE.pools, Demand.of_count(2), is_silent=False)
_IDLE = WastedGrant(
    kind="idle",
    node="edge-07",
    subject="core5g/upf-0/app",
    cpus=CpuSet.parse("1-2,5-6"),
    wasted=2,
    sufficient=2,
    mean_used=0.8,
    peak_used=1.4,
    observed_seconds=86400,
)
assert _PART

FIT = fit([site_of(_STATE)], Demand.of_count(2))
HEADROOM = headroom_of([_PART], 2, range(_NOW - 2 * HOUR, _NOW + 1, HOUR), lambda *_: [None, 4], node="edge-07")
(WASTE,) = grouped([Holding("core5g", "StatefulSet/upf", False, 4, 0, [_IDLE])], by_workload=True)
