"""The first steps in handing a simulated kubelet node to another manager."""

from copy import deepcopy
from typing import NamedTuple

from msgspec.structs import replace

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.report import Checkpoint, KubeletConfig, PodCgroup
from cpumodel.simulation.scene import RawObject, Scene
from cpumodel.topology import Topology


class Takeover(NamedTuple):
    """`scene` is a copy whose kubelet has the policy `none`. `grants` is by pod UID; `shared` has no reserved CPU."""

    scene: Scene
    topology: Topology
    reserved: CpuSet
    shared: CpuSet
    grants: dict[str, CpuSet]


def take_over(scene: Scene) -> Takeover | None:
    """`None` for a node whose kubelet pins nothing, or cannot be read."""
    report = scene.report
    topology, checkpoint, config = report.topology, report.checkpoint, report.kubelet_config
    if not (topology and checkpoint and config and config.reserved_cpus):
        return None
    reserved = config.reserved_cpus
    pods = [_kept_off(pod, reserved) for pod in report.pods or ()]
    report = replace(report, pods=pods, checkpoint=Checkpoint("none", NO_CPUS), kubelet_config=KubeletConfig())
    grants = {uid: entry["app"] for uid, entry in checkpoint.entries.items()}
    copy = Scene(scene.name, report, deepcopy(scene.objects))
    return Takeover(copy, topology, reserved, checkpoint.default_cpus - reserved, grants)


def is_even(scene: Scene) -> bool:
    """Splits a fleet between a manager's two modes."""
    return scene.name.endswith(tuple("02468"))


def resource_topology(scene: Scene, annotations: dict[str, str], **body: object) -> RawObject:
    return {
        "apiVersion": "topology.node.k8s.io/v1alpha2",
        "kind": "NodeResourceTopology",
        "metadata": {"name": scene.name, "annotations": annotations},
        "zones": [],
        **body,
    }


def _kept_off(pod: PodCgroup, reserved: CpuSet) -> PodCgroup:
    sets = ((cgroup, (cgroup.enforced or NO_CPUS) - reserved) for cgroup in pod.containers)
    return replace(pod, containers=[replace(cgroup, enforced=cpus, affinity=cpus) for cgroup, cpus in sets])
