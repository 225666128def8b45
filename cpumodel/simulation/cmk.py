"""A simulated node under CMK v1.5: the kubelet's grants become tasks, and every cgroup allows all CPUs."""

import copy

import yaml
from msgspec.structs import replace

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.facts.cmk import CmkFacts, CmkProcess
from cpumodel.managers.cmk.books import NAME, NODE_LABEL, RESOURCES
from cpumodel.report import Checkpoint, KubeletConfig
from cpumodel.simulation.scene import RawObject, Scene, with_source
from cpumodel.topology import Topology

_NAMESPACE = "cmk-namespace"
_INFRA_NAMESPACES = ("kube-system", "logs", "monitoring")


def dress(scene: Scene) -> Scene:
    report = scene.report
    topology, checkpoint, config = report.topology, report.checkpoint, report.kubelet_config
    if not (topology and checkpoint and config and config.reserved_cpus):
        return scene
    grants = {uid: entry["app"] for uid, entry in checkpoint.entries.items()}
    infra = config.reserved_cpus
    # Grants come from the lowest free cores, so the last one stays shared.
    shared = topology.cores[-1].cpus - CpuSet.union(grants.values())
    exclusive = [core.cpus for core in topology.cores if not core.cpus & (infra | shared)]
    infra_lists = [infra & socket.cpus for socket in topology.sockets]
    pods, processes = [], []
    for pod in report.pods or ():
        (cgroup,) = pod.containers
        pid = 1000 + int(cgroup.id[:8], 16) % 4_000_000
        is_infra = report.pod_names[pod.uid].namespace in _INFRA_NAMESPACES or not shared
        mask = grants.get(pod.uid) or (infra_lists[pid % len(infra_lists)] if is_infra else shared)
        processes.append(CmkProcess(pid, cgroup.id, "isolate", own_affinity=mask, affinity=mask))
        cgroup = replace(cgroup, enforced=topology.online, affinity=mask, has_own_cpuset=False)
        pods.append(replace(pod, containers=[cgroup]))
    report = replace(
        report,
        topology=replace(topology, isolated=topology.online - infra),
        pods=pods,
        checkpoint=Checkpoint("none", NO_CPUS),
        kubelet_config=KubeletConfig(),
        cmk=CmkFacts(None, sorted(processes, key=lambda process: process.pid), is_complete=True),
    )
    cores = {uid: sum(core <= grant for core in exclusive) for uid, grant in grants.items()}
    objects = [_advertised(copy.deepcopy(raw), len(exclusive), cores) for raw in scene.objects]
    pools = {"exclusive": exclusive, "shared": [shared], "infra": infra_lists}
    return Scene(scene.name, with_source(report, NAME), [*objects, _config_map(scene.name, topology, pools, processes)])


def _advertised(raw: RawObject, pool_cores: int, cores_by_pod: dict[str, int]) -> RawObject:
    resource = RESOURCES["exclusive"]
    if raw["kind"] == "Node":
        raw["metadata"]["labels"][NODE_LABEL] = "true"
        for amounts in ("capacity", "allocatable"):
            raw["status"][amounts][resource] = str(pool_cores)
    elif cores := cores_by_pod.get(raw["metadata"].get("uid")):
        for amounts in ("requests", "limits"):
            raw["spec"]["containers"][0]["resources"][amounts][resource] = str(cores)
    return raw


def _config_map(node: str, topology: Topology, pools: dict[str, list[CpuSet]], tasks: list[CmkProcess]) -> RawObject:
    def pids_on(cpus: CpuSet) -> list[str]:
        return [str(task.pid) for task in tasks if task.affinity and cpus <= task.affinity]

    books = {
        pool: {
            socket.id: {",".join(map(str, cpus)): pids_on(cpus) for cpus in lists if cpus & socket.cpus}
            for socket in topology.sockets
        }
        for pool, lists in pools.items()
    }
    return {
        "apiVersion": "v1",
        "kind": "ConfigMap",
        "metadata": {"namespace": _NAMESPACE, "name": f"cmk-config-{node}", "annotations": {"Owner": ""}},
        "data": {"config": yaml.safe_dump(books)},
    }
