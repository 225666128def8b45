"""One simulated node: pods start and end, and the shared pool lags as a real one does."""

import random
from typing import Literal

from cpumodel.allocator.admission import Kubelet, Need
from cpumodel.allocator.machine import Machine
from cpumodel.allocator.policy import Policy
from cpumodel.allocator.room import admits, largest_fit
from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.objects import ClusterObjects
from cpumodel.report import ContainerCounters, KubeletConfig, NodeReport
from cpumodel.simulation.load import advance_counters, busy_percent
from cpumodel.simulation.pods import Pod, new_pod, report_of, shared_pool, with_unreadable_checkpoint
from cpumodel.simulation.profiles import SHARED_WORKLOADS, Profile, Shape, Workload, build_topology
from cpumodel.simulation.scene import Scene, kubelet_scene, objects_of, rejected_pod
from cpumodel.simulation.surroundings import with_surroundings
from cpumodel.simulation.troubles import TROUBLES, Trouble
from cpumodel.wire import UNKNOWN_PERCENT

Fault = Literal["drift", "exhausted", "unreadable", "silent", "fragmented", "resized"] | Trouble

_SECONDS_BETWEEN_POD_CHANGES = 400


class SimulatedNode:
    def __init__(self, name: str, profile: Profile, shape: Shape, rng: random.Random, fault: Fault | None) -> None:
        self.name = name
        self.fault = fault
        self.seconds_between_changes: float = _SECONDS_BETWEEN_POD_CHANGES
        self.is_drift_held_back = False
        self._profile = profile
        self._rng = rng
        self._noise = random.Random(rng.random())  # Watching a node must not change what happens on it.
        self._topology = build_topology(shape)
        self._reserved = CpuSet.union(
            next(core.cpus for core in self._topology.cores if core.cpus <= socket.cpus)
            for socket in self._topology.sockets
        )
        alignment = "single-numa-node" if fault == "fragmented" else "best-effort"
        self._config = KubeletConfig("static", {"full-pcpus-only": "true"}, alignment, reserved_cpus=self._reserved)
        self._pods: list[Pod] = []
        self._age_seconds = self._counted_seconds = 0.0
        self._scene: Scene | None = None
        self._is_troubled = False
        while self._held_share() < profile.fill and self._start_pinned():
            pass
        if fault == "fragmented":
            self._fragment()
        if fault == "exhausted":
            free = self._free_cpus()
            for grant in filter(None, (free & node.cpus for node in self._topology.numa)):
                self._add(Workload("batch", "solver", 0, 95), grant)
        if fault == "resized":
            self._resize()
        for workload in SHARED_WORKLOADS[: rng.randint(3, len(SHARED_WORKLOADS))]:
            self._add(workload, NO_CPUS)
        self.reconcile()

    def advance(self, seconds: float) -> None:
        self._age_seconds += seconds
        self.reconcile()
        if self._rng.random() < seconds / self.seconds_between_changes:
            self._change_pods()

    def reconcile(self) -> None:
        """The kubelet's pass, which moves shared containers to the present pool."""
        shared, is_troubled = self._shared_pool(), self.fault in TROUBLES and not self.is_drift_held_back
        if is_troubled != self._is_troubled:
            self._is_troubled, self._scene = is_troubled, None
        for pod in self._pods:
            wanted = pod.grant or shared
            if self.fault == "drift" and not self.is_drift_held_back and pod is self._pods[1]:
                wanted |= next(core.cpus for core in self._topology.cores if core.cpus <= self._pods[0].grant)
            if pod.enforced != wanted:
                pod.enforced, self._scene = wanted, None

    def report(self) -> NodeReport:
        return self.scene().report

    def scene(self) -> Scene:
        """The same object for as long as nothing changes."""
        if self._scene is None:
            plain = kubelet_scene(self.name, self._profile.name, self._build_report())
            if self.fault == "fragmented":
                kubelet = self._kubelet()
                plain.objects.append(rejected_pod(self.name, largest_fit(kubelet) + kubelet.machine.per_core))
            dressed = self._profile.dress(plain) if self._profile.dress else plain
            healthy = with_surroundings(dressed, self._profile.name, self._reserved)
            self._scene = TROUBLES[self.fault](healthy) if self._is_troubled else healthy
        return self._scene

    def objects(self) -> ClusterObjects:
        return objects_of(self.scene())

    def usage(self) -> bytes:
        percent = busy_percent(self._topology, self._pods, self._age_seconds, self._has("saturated"), self._noise)
        if self._has("offline"):
            percent[self._pods[0].grant.last] = UNKNOWN_PERCENT
        return bytes(percent)

    def counters(self) -> list[ContainerCounters]:
        interval_ms = round((self._age_seconds - self._counted_seconds) * 1000)
        self._counted_seconds = self._age_seconds
        throttled = self._pods[0] if self._has("throttled") else None
        return [advance_counters(pod, interval_ms, has_quota=pod is throttled) for pod in self._pods]

    def _has(self, trouble: Trouble) -> bool:
        return self._is_troubled and self.fault == trouble

    def _shared_pool(self) -> CpuSet:
        return shared_pool(self._topology, self._pods)

    def _free_cpus(self) -> CpuSet:
        return self._shared_pool() - self._reserved

    def _held_share(self) -> float:
        return 1 - len(self._free_cpus()) / len(self._topology.online - self._reserved)

    def _change_pods(self) -> None:
        if not self._profile.pinned or self.fault in ("exhausted", "fragmented"):
            self._pods.pop()
            self._add(self._rng.choice(SHARED_WORKLOADS[3:]), NO_CPUS)
        elif self.fault == "resized":
            self._resize()
        elif self._held_share() >= self._profile.fill or not self._start_pinned():
            # The first two pods of a faulty node bear its fault, and stay.
            movable = [pod for pod in self._pods[2 if self.fault else 0 :] if pod.grant]
            if movable:
                self._pods.remove(self._rng.choice(movable))
                self._scene = None

    def _start_pinned(self) -> bool:
        """One core always stays free, and no pod is spread over NUMA nodes."""
        workload, kubelet = self._rng.choice(self._profile.pinned), self._kubelet()
        needs = [Need("app", "app", workload.cores * kubelet.machine.per_core)]
        if needs[0].cpus >= len(kubelet.free) or not admits(kubelet, needs):
            return False
        grant = kubelet.admit(needs)["app"]
        if is_aligned := any(grant <= node.cpus for node in self._topology.numa):
            self._add(workload, grant)
        return is_aligned

    def _resize(self) -> None:
        """A pod with room on its NUMA node grows by a core, or returns to its baseline."""
        free = self._free_cpus()
        for pod in (pod for pod in self._pods if pod.grant):
            room = next(free & node.cpus for node in self._topology.numa if pod.grant <= node.cpus)
            core = next((core.cpus for core in self._topology.cores if core.cpus <= room), None)
            is_grown = pod.baseline not in (None, pod.grant)
            if core or is_grown:
                pod.baseline = pod.baseline or pod.grant
                pod.grant = pod.enforced = pod.grant | core if core and not is_grown else pod.baseline
                self._scene = None
                return

    def _fragment(self) -> None:
        """Pods of one core fill the node, and then one leaves each NUMA node."""
        self._pods.clear()
        while (kubelet := self._kubelet()).free:
            self._add(
                Workload("ran", "cell", 1, 70), kubelet.admit([Need("app", "app", kubelet.machine.per_core)])["app"]
            )
        for node in self._topology.numa:
            self._pods.remove(next(pod for pod in self._pods if pod.grant <= node.cpus))

    def _kubelet(self) -> Kubelet:
        machine = Machine.of(self._topology)
        assert machine
        return Kubelet(machine, Policy.of(self._config), self._reserved, self._free_cpus())

    def _add(self, workload: Workload, grant: CpuSet) -> None:
        self._pods.append(new_pod(workload, grant, grant or self._shared_pool(), self._rng))
        self._scene = None

    def _build_report(self) -> NodeReport:
        report = report_of(self._topology, self._pods, self._config if self._profile.pinned else KubeletConfig())
        return with_unreadable_checkpoint(report) if self.fault == "unreadable" else report
