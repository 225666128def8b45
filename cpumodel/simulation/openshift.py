"""A simulated OpenShift node with mixed CPUs, on cgroup v2."""

import zlib
from copy import deepcopy

from msgspec.structs import replace

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.facts.openshift import OpenShiftFacts, TunedCgroup
from cpumodel.managers.openshift.requests import MIXED_RESOURCE
from cpumodel.managers.openshift.tuning import NAME
from cpumodel.report import PodCgroup
from cpumodel.simulation.scene import RawObject, Scene, with_source

_CONTAINERS_LIMIT = 256


def dress(scene: Scene) -> Scene:
    report = scene.report
    topology, config = report.topology, report.kubelet_config
    if not (topology and config and config.reserved_cpus and len(config.reserved_cpus) > 1):
        return scene
    cores = [core.cpus for core in topology.cores if core.cpus <= config.reserved_cpus]
    mixed = cores[-1] if len(cores) > 1 else CpuSet.of([config.reserved_cpus.last])
    reserved, isolated = config.reserved_cpus - mixed, topology.online - config.reserved_cpus
    entries = report.checkpoint.entries if report.checkpoint else {}
    # By its UID alone, so that a pod keeps its choice while others come and go.
    grants = {uid: entry["app"] for uid, entry in entries.items() if zlib.crc32(uid.encode()) % 3}
    pods = report.pods or []
    facts = OpenShiftFacts(
        reserved=reserved,
        shared=mixed,
        isolated=isolated,
        is_partitioned=False,
        containers_limit=_CONTAINERS_LIMIT,
        cgroups={c.id: TunedCgroup(grants[pod.uid]) for pod in pods if pod.uid in grants for c in pod.containers},
    )
    pods = [_with_cpus(pod, mixed) if pod.uid in grants else pod for pod in pods]
    report = with_source(replace(report, pods=pods, openshift=facts), NAME)
    role = {f"node-role.kubernetes.io/{scene.name}": ""}
    objects = deepcopy(scene.objects)
    for raw in objects:
        if raw["kind"] == "Node":
            raw["metadata"]["labels"] |= role
            for amounts in ("capacity", "allocatable"):
                raw["status"][amounts][MIXED_RESOURCE] = str(_CONTAINERS_LIMIT)
        elif raw["kind"] == "Pod" and raw["metadata"]["uid"] in grants:
            _opt_in(raw, f"performance-{scene.name}")
    profile = {
        "apiVersion": "performance.openshift.io/v2",
        "kind": "PerformanceProfile",
        "metadata": {"name": scene.name},
        "spec": {
            "cpu": {"reserved": str(reserved), "shared": str(mixed), "isolated": str(isolated)},
            "workloadHints": {"mixedCpus": True},
            "nodeSelector": role,
        },
        "status": {"conditions": [{"type": "Available", "status": "True"}]},
    }
    return Scene(scene.name, report, [*objects, profile])


def _with_cpus(pod: PodCgroup, mixed: CpuSet) -> PodCgroup:
    containers = [
        replace(c, enforced=(c.enforced or NO_CPUS) | mixed, affinity=(c.affinity or NO_CPUS) | mixed)
        for c in pod.containers
    ]
    return replace(pod, containers=containers)


def _opt_in(pod: RawObject, runtime_class: str) -> None:
    pod["metadata"].setdefault("annotations", {})["cpu-shared.crio.io/app"] = "enable"
    pod["spec"]["runtimeClassName"] = runtime_class
    for amounts in pod["spec"]["containers"][0]["resources"].values():
        amounts[MIXED_RESOURCE] = "1"
