"""A node as its CPU managers explain it: what the rules judge."""

from typing import Literal

from msgspec import Struct, field

from cpumodel.allocator.admission import Kubelet
from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.document import Container, Manager, Pool
from cpumodel.kinds.pods import PodContainer, PodObject
from cpumodel.objects import NO_OBJECTS, ClusterObjects
from cpumodel.report import ContainerCgroup, NodeReport

ContainerKey = tuple[str, str | None]


class Terms(Struct, frozen=True, kw_only=True):
    """How drift and overlap judge one container, where its manager's rules are not the kubelet's.

    `match`: enforced must `equal` declared, may be a `subset` of it, or is `ignored` for drift.
    `owned`: the CPUs that no other container may use; by default `declared` if it is exclusive.
    `may_share`: other containers' CPUs that it may use all the same.
    `group`: containers of one group hold one grant together, and do not overlap with each other.
    `remedy`: what to do about its drift, and about its being on another's CPUs.
    """

    match: Literal["equal", "subset", "ignored"] = "equal"
    owned: CpuSet | None = None
    may_share: CpuSet = field(default_factory=CpuSet)
    group: str | None = None
    remedy: str | None = None


_USUAL_TERMS = Terms()


class NodeState(Struct, frozen=True):
    """A manager's `explain` adds itself, its pools and its `terms`, and says what it declared for each container.

    A container that keeps `manager=None` is unchecked. `blockers` say why no grant on the node can be judged.
    """

    name: str
    report: NodeReport
    objects: ClusterObjects = NO_OBJECTS
    containers: list[Container] = []
    managers: list[Manager] = []
    pools: list[Pool] = []
    terms: dict[ContainerKey, Terms] = {}
    blockers: list[str] = []
    pods: dict[str, PodObject] = {}  # `objects.pods` by the UID that the node knows.
    admission: Kubelet | str | None = None  # The static policy's model, or why that is unknown; None without it.

    @property
    def running(self) -> list[Container]:
        return [container for container in self.containers if container.running]

    @property
    def why_unjudged(self) -> str | None:
        """Why grants cannot be compared with cgroups on this node, or `None` when they can."""
        if self.blockers:
            return self.blockers[0]
        if not self.managers:
            has_agent = all(source.name != "agent" for source in self.report.sources)
            return "no CPU manager was found" if has_agent else "the node has no agent"
        return "the cgroups are unknown" if self.report.pods is None else None

    def online_part(self, cpus: CpuSet) -> CpuSet:
        return cpus & self.report.topology.online if self.report.topology else cpus

    def manager(self, name: str) -> Manager | None:
        return next((manager for manager in self.managers if manager.name == name), None)

    def spec_of(self, container: Container) -> PodContainer | None:
        pod = self.pods.get(container.pod_uid)
        return pod.container(container.name) if pod else None

    def cgroup_of(self, container: Container) -> ContainerCgroup | None:
        cgroups = (c for pod in self.report.pods or () if pod.uid == container.pod_uid for c in pod.containers)
        return next((cgroup for cgroup in cgroups if cgroup.id == container.id), None)

    def terms_of(self, container: Container) -> Terms:
        return self.terms.get(key_of(container), _USUAL_TERMS)

    def owned_by(self, container: Container) -> CpuSet:
        owned = self.terms_of(container).owned
        if owned is not None:
            return owned
        return container.declared if container.exclusive and container.declared else NO_CPUS


def key_of(container: Container) -> ContainerKey:
    return container.pod_uid, container.name or container.id
