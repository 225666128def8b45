"""A node as its CPU managers explain it: what the rules judge."""

from functools import cached_property
from typing import Literal

from msgspec import Struct, field

from cpumodel.allocator.admission import Kubelet
from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.document import Container, Manager, Pool
from cpumodel.kinds.pod_containers import PodContainer
from cpumodel.kinds.pods import PodObject
from cpumodel.objects import NO_OBJECTS, ClusterObjects
from cpumodel.report import ContainerCgroup, NodeReport

ContainerKey = tuple[str, str | None]


class Terms(Struct, frozen=True, kw_only=True, gc=False):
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


class NodeState(Struct, frozen=True, dict=True):
    """A manager's `explain` adds itself, its pools and its `terms`, and says what it declared for each container.

    A container that keeps `manager=None` is unchecked. `blockers` say why no grant on the node can be judged.
    What many rules ask for is worked out once. A changed state is a new object, which works it out again.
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

    @cached_property
    def running(self) -> list[Container]:
        return [container for container in self.containers if container.running]

    @cached_property
    def displaced(self) -> list[Container]:
        """The running containers whose cgroup is known to allow other CPUs than the online ones declared."""
        online = self.report.topology.online.bits if self.report.topology else -1
        return [
            c
            for c in self.running
            if c.declared is not None and c.enforced is not None and c.enforced.bits != c.declared.bits & online
        ]

    @cached_property
    def owners(self) -> list[tuple[Container, CpuSet]]:
        """The running containers that have CPUs to themselves, each with those CPUs."""
        candidates = self.running if self.terms else [container for container in self.running if container.exclusive]
        return [(container, owned) for container in candidates if (owned := self.owned_by(container))]

    @cached_property
    def pinned(self) -> list[Container]:
        """The running containers that hold CPUs exclusively, where grants can be judged."""
        found = [container for container, _ in self.owners if container.exclusive]
        return [] if self.why_unjudged else sorted(found, key=lambda container: container.subject)

    @cached_property
    def perhaps_pinned(self) -> list[Container]:
        """The containers that may be missing from `pinned`."""
        granting = {pool.manager for pool in self.pools if pool.role == "exclusive"}
        not_shared = (c for c in self.containers if c.exclusive is not False or c.running is None)
        return [container for container in not_shared if self._may_be_pinned(container, granting)]

    @property
    def grants_known(self) -> bool:
        return bool(self.managers) and not self.blockers

    @cached_property
    def resources_in_use(self) -> set[str]:
        """The extended resources that unfinished pods ask for."""
        return {
            name
            for pod in self.pods.values()
            for spec in pod.containers
            if spec.extended_resources
            for name, amount in spec.extended_resources.items()
            if amount != "0" and not pod.is_finished
        }

    @cached_property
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
        return self._cgroups.get((container.pod_uid, container.id))

    def terms_of(self, container: Container) -> Terms:
        return self.terms.get(key_of(container), _USUAL_TERMS) if self.terms else _USUAL_TERMS

    def owned_by(self, container: Container) -> CpuSet:
        if self.terms and (owned := self.terms_of(container).owned) is not None:
            return owned
        return container.declared if container.exclusive and container.declared else NO_CPUS

    @cached_property
    def _cgroups(self) -> dict[ContainerKey, ContainerCgroup]:
        # Backwards, so that the first of two with one id counts.
        return {(pod.uid, c.id): c for pod in reversed(self.report.pods or ()) for c in reversed(pod.containers)}

    def _may_be_pinned(self, container: Container, granting: set[str]) -> bool:
        if not container.running:
            return container.running is None
        if container.exclusive is None:  # No manager placed it, or one whose records are out of sight.
            return bool(granting) if container.manager is None else container.manager not in granting
        return container.exclusive and not self.owned_by(container)


def key_of(container: Container) -> ContainerKey:
    return container.pod_uid, container.name or container.id
