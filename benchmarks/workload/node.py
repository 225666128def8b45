"""A node of 50 pods under the kubelet's static policy, as its agent and the Kubernetes API describe it."""

import random
import uuid
from collections.abc import Iterator
from typing import Literal, NamedTuple

from benchmarks.workload.load import RESERVED, SEED, TOPOLOGY, first_grants, pick_cores
from benchmarks.workload.objects import Phase, Pod, node_object, pod_object
from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.facts.host import HostProcesses, HostTask, Interrupt, Rates
from cpumodel.facts.numbering import Numbering
from cpumodel.facts.pod_resources import ListedContainer, PodResources
from cpumodel.objects import ClusterObjects
from cpumodel.report import (
    Checkpoint,
    ContainerCgroup,
    ContainerCounters,
    CpuCounters,
    KubeletConfig,
    NodeReport,
    PodCgroup,
    PodName,
    Quota,
    Source,
    short_id,
)
from cpumodel.simulation.scene import RawObject, Scene, objects_of

CONTAINERS = 50
SECONDS_BETWEEN_CHANGES = 250  # On one node: 20 a second across 5,000.
DRIFTING_ONE_IN = 100

_CONFIG = KubeletConfig("static", {"full-pcpus-only": "true"}, "single-numa-node", reserved_cpus=RESERVED)
_HOST = HostProcesses(TOPOLOGY.online, [HostTask(812, "chronyd", RESERVED, pinned=True)])
_QUEUES = [Interrupt(120 + n, f"eth0-TxRx-{n}", list(RESERVED)[n % len(RESERVED)], 1000) for n in range(32)]
_RATES = Rates(interrupts=_QUEUES, running_tasks=[], throttled={}, saturated=[])
_SOURCES = (
    *("topology", "cgroups", "container-names", "processes", "container-counters", "cpu-usage", "kubelet-checkpoint"),
    *("kubelet-config", "kubelet-memory", "pod-resources", "interrupts", "host-tasks"),
)


class Step(NamedTuple):
    """Who has something new to tell, and how long it is until the change's next step."""

    told_by: Literal["agent", "api"]
    pause_seconds: float = 0


def node_name(number: int) -> str:
    return f"node-{number:05}"


class Node:
    """With `has_pods` off, it has only what node_exporter would tell of."""

    def __init__(self, number: int, has_pods: bool = True) -> None:
        self.number, self.name = number, node_name(number)
        self._rng = random.Random(f"{SEED}/pods/{number}")
        self._noise = random.Random(self._rng.random())
        grants = first_grants(number)
        grants += [NO_CPUS] * (CONTAINERS - len(grants))
        self._pods = [self._new_pod(grant) for grant in grants] if has_pods else []
        self._objects = {pod.uid: pod_object(pod, self.name, "running") for pod in self._pods}
        self._enforced_pool = self._pool()
        self._drifting = self._pods[0] if has_pods and number % DRIFTING_ONE_IN == 7 else None
        self._heartbeats = 0
        self._usage_usec: dict[str, int] = {}

    def change(self) -> Iterator[Step]:
        """One pod change, a step at a time: a pod starts, or the one that it replaces ends."""
        if len(self._pods) <= CONTAINERS:
            model = self._rng.choice(self._pods[1:])
            pod = self._new_pod(model.grant and pick_cores(len(model.grant) // 2, self._granted(), self._rng))
            yield self._show(pod, "pending", pause_seconds=1)
            self._pods.append(pod)
            yield Step("agent")
            yield self._show(pod, "running", pause_seconds=5 if pod.grant else 0)
        else:
            pod = next(pod for pod in self._pods[1:] if len(pod.grant) == len(self._pods[-1].grant))
            yield self._show(pod, "ending", pause_seconds=1)
            self._pods.remove(pod)
            self._usage_usec.pop(pod.uid, None)
            yield Step("agent")
            del self._objects[pod.uid]
            yield Step("api", pause_seconds=5 if pod.grant else 0)
        if pod.grant:  # The kubelet's next pass moves the shared containers to the new pool.
            self._enforced_pool = self._pool()
            yield Step("agent")

    @property
    def started_pod(self) -> str | None:
        """The name of the pod that the last change started, if it did."""
        return self._pods[-1].name if len(self._pods) > CONTAINERS else None

    def heartbeat(self) -> None:
        """The kubelet writes its Node's status every five minutes, whether or not anything changed."""
        self._heartbeats += 1

    def raw_objects(self) -> list[RawObject]:
        return [node_object(self.name, self.number, self._heartbeats), *self._objects.values()]

    def objects(self) -> ClusterObjects:
        return objects_of(Scene(self.name, NodeReport(), self.raw_objects()))

    def report(self) -> NodeReport:
        pinned = [pod for pod in self._pods if pod.grant]
        listed = [ListedContainer(pod.namespace, pod.name, "app", pod.grant) for pod in pinned]
        entries = {pod.uid: {"app": pod.grant} for pod in pinned}
        return NodeReport(
            topology=TOPOLOGY,
            numbering=Numbering(),
            pods=[self._cgroup(pod) for pod in sorted(self._pods, key=lambda pod: pod.uid)],
            pod_names={pod.uid: PodName(pod.namespace, pod.name) for pod in self._pods},
            checkpoint=Checkpoint("static", self._pool(), entries, is_checksum_right=True),
            kubelet_config=_CONFIG,
            memory_nodes={},
            pod_resources=PodResources(TOPOLOGY.online - RESERVED, listed),
            kernel_args={"nosoftlockup": "", "skew_tick": "1", "tsc": "reliable"},
            host=_HOST,
            rates=_RATES,
            sources=[Source(name, "ok") for name in _SOURCES],
        )

    def counters(self) -> list[ContainerCounters]:
        """The reading after another minute."""
        readings = []
        for pod in self._pods:
            share = self._noise.random()
            grown = int(60e6 * (len(pod.grant) * (0.98 + share / 50) if pod.grant else 2 * share))
            total = self._usage_usec[pod.uid] = self._usage_usec.get(pod.uid, 10**11) + grown
            readings.append(
                ContainerCounters(
                    short_id(pod.container_id), CpuCounters(total, 0, 0, 0), CpuCounters(grown, 0, 0, 0), 60_000
                )
            )
        return readings

    def _show(self, pod: Pod, phase: Phase, pause_seconds: float) -> Step:
        self._objects[pod.uid] = pod_object(pod, self.name, phase)
        return Step("api", pause_seconds)

    def _granted(self) -> CpuSet:
        return CpuSet.union(pod.grant for pod in self._pods)

    def _pool(self) -> CpuSet:
        return TOPOLOGY.online - self._granted()

    def _new_pod(self, grant: CpuSet) -> Pod:
        rng = self._rng
        team = rng.randrange(20 if grant else 200)
        namespace, workload = (f"ran-{team}", "du") if grant else (f"team-{team}", f"service-{rng.randrange(10)}")
        name = f"{workload}-7d9c5b6f48-{rng.randbytes(4).hex()}"
        uid = str(uuid.UUID(int=rng.getrandbits(128), version=4))
        return Pod(namespace, workload, name, uid, rng.randbytes(32).hex(), rng.randbytes(32).hex(), grant)

    def _cgroup(self, pod: Pod) -> PodCgroup:
        parent = "kubepods" if pod.grant else "kubepods-burstable.slice/kubepods-burstable"
        scope = f"/sys/fs/cgroup/kubepods.slice/{parent}-pod{pod.uid.replace('-', '_')}.slice/cri-containerd-{{}}.scope"
        cpus = TOPOLOGY.online if pod is self._drifting else pod.grant or self._enforced_pool
        app = ContainerCgroup(
            pod.container_id,
            scope.format(pod.container_id),
            True,
            "app",
            cpus,
            cpus,
            has_own_cpuset=True,
            allowed_cpus=NO_CPUS,
            quota=Quota(),
            memory_nodes=[0, 1] if pod.grant else None,
        )
        everywhere = TOPOLOGY.online
        sandbox = ContainerCgroup(
            pod.sandbox_id, scope.format(pod.sandbox_id), True, None, everywhere, everywhere, command="pause"
        )
        return PodCgroup(pod.uid, "Guaranteed" if pod.grant else "Burstable", [app, sandbox])
