"""The pods of a simulated node, and the report that its agent would make of them."""

import random
import uuid
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.report import Checkpoint, ContainerCgroup, KubeletConfig, NodeReport, PodCgroup, PodName, Quota, Source
from cpumodel.simulation.profiles import Workload
from cpumodel.topology import Topology

_NAME_LETTERS = "bcdfghjklmnpqrstvwxz2456789"
_SOURCES = ("topology", "cgroups", "container-names", "processes", "cpu-usage", "kubelet-checkpoint", "kubelet-config")


@dataclass
class Pod:
    """It has one container, `app`. Its `grant` is empty on the shared pool."""

    workload: Workload
    name: str
    uid: str
    container_id: str
    grant: CpuSet
    enforced: CpuSet
    usage_usec: int = 0
    periods: int = 0
    baseline: CpuSet | None = None


def new_pod(workload: Workload, grant: CpuSet, enforced: CpuSet, rng: random.Random) -> Pod:
    name = f"{workload.name}-{''.join(rng.choices(_NAME_LETTERS, k=5))}"
    uid = str(uuid.UUID(int=rng.getrandbits(128), version=4))
    return Pod(workload, name, uid, rng.randbytes(32).hex(), grant, enforced)


def shared_pool(topology: Topology, pods: Sequence[Pod]) -> CpuSet:
    return topology.online - CpuSet.union(pod.grant for pod in pods)


def report_of(topology: Topology, pods: Sequence[Pod], config: KubeletConfig) -> NodeReport:
    checkpoint = Checkpoint("none", NO_CPUS)
    if config.policy == "static":
        grants = {pod.uid: {"app": pod.grant} for pod in pods if pod.grant}
        baselines = {pod.uid: {"app": pod.baseline} for pod in pods if pod.baseline}
        checkpoint = Checkpoint("static", shared_pool(topology, pods), grants, baselines)
    return NodeReport(
        topology=topology,
        pods=[_cgroup_of(pod) for pod in pods],
        pod_names={pod.uid: PodName(pod.workload.namespace, pod.name) for pod in pods},
        checkpoint=checkpoint,
        kubelet_config=config,
        sources=[Source(name, "ok") for name in _SOURCES],
    )


def with_unreadable_checkpoint(report: NodeReport) -> NodeReport:
    failed = Source("kubelet-checkpoint", "error", "/var/lib/kubelet/cpu_manager_state: Permission denied")
    sources = [failed if source.name == failed.name else source for source in report.sources]
    return replace(report, checkpoint=None, sources=sources)


def _cgroup_of(pod: Pod) -> PodCgroup:
    container = ContainerCgroup(
        id=pod.container_id,
        path=f"/sys/fs/cgroup/kubepods/{'' if pod.grant else 'burstable/'}pod{pod.uid}/{pod.container_id}",
        running=True,
        name="app",
        enforced=pod.enforced,
        affinity=pod.enforced,
        has_own_cpuset=True,
        allowed_cpus=NO_CPUS,
        quota=Quota(),
    )
    return PodCgroup(pod.uid, "Guaranteed" if pod.grant else "Burstable", [container])
