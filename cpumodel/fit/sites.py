"""A node, reduced to what decides whether a pod fits on it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from cpumodel.allocator.admission import Kubelet
from cpumodel.cpuset import CpuSet
from cpumodel.document import Container, Pool
from cpumodel.fit.scheduler import Budget, budget_of
from cpumodel.kinds.nodes import NodeObject
from cpumodel.kinds.pod_containers import PodContainer
from cpumodel.kinds.pods import PodObject
from cpumodel.state import NodeState


class Tenant(NamedTuple):
    """A pod that could be recreated elsewhere. Without its object, `pod` is made up from its grants."""

    pod: PodObject
    cpus: CpuSet


class Site(Struct, frozen=True, kw_only=True, gc=False):
    """The kubelet pins where there is a `kubelet`, another manager where it has `pools`, and else nothing does.

    With a `doubt`, it is not known which.
    """

    name: str
    simulated: bool = False
    node: NodeObject | None = None
    budget: Budget | None = None
    kubelet: Kubelet | None = None
    pools: list[Pool] = []
    doubt: str | None = None
    aligns_memory: bool = False
    has_pod_level_managers: bool = False
    tenants: list[Tenant] = []

    def silenced(self) -> "Site":
        return replace(self, doubt="the node is silent")

    def without(self, tenant: Tenant) -> "Site":
        return self._changed(tenant.pod, -1, self.kubelet and self.kubelet.plus(tenant.cpus))

    def with_pod(self, pod: PodObject, cpus: CpuSet) -> "Site":
        return self._changed(pod, 1, self.kubelet and self.kubelet.less(cpus))

    def _changed(self, pod: PodObject, number: int, kubelet: Kubelet | None) -> "Site":
        return replace(self, kubelet=kubelet, budget=self.budget and self.budget.with_pods(pod, number))


WithTenants = Callable[[Sequence[Site]], Iterable[Site]]  # Gives some sites again, with the tenants that they lack.


def site_of(state: NodeState, simulated: bool = False) -> Site:
    site = bare_site_of(state, simulated)
    return replace(site, tenants=list(_tenants(state))) if site.kubelet else site


def bare_site_of(state: NodeState, simulated: bool = False) -> Site:
    """Without its tenants, which only advice needs."""
    config = state.report.kubelet_config
    kubelet = state.admission if isinstance(state.admission, Kubelet) else None
    pools = [pool for pool in state.pools if pool.capacity and pool.manager not in ("kubelet", "openshift")]
    return Site(
        name=state.name,
        simulated=simulated,
        node=state.objects.node,
        budget=budget_of(state),
        kubelet=kubelet,
        pools=pools,
        doubt=_doubt(state, pools),
        aligns_memory=bool(config and config.memory_policy == "Static" and config.topology_policy != "none"),
        has_pod_level_managers=bool(config and config.has_pod_level_managers),
    )


def _doubt(state: NodeState, pools: list[Pool]) -> str | None:
    names = {manager.name for manager in state.managers}
    if state.admission is not None:
        rivals = sorted(names - {"kubelet", "openshift", "koordinator"})
        if rivals:
            return f"both the kubelet and {rivals[0]} hand out its CPUs"
        return state.admission if isinstance(state.admission, str) else None
    if pools:
        return None
    if others := sorted(names - {"kubelet", "openshift"}):
        return f"{others[0]} has no exclusive pool to count from"
    kubelet = state.manager("kubelet")
    if kubelet and kubelet.policy == "none":
        return None
    return "the kubelet's policy is unknown" if names else state.why_unjudged


def _tenants(state: NodeState) -> Iterator[Tenant]:
    granted: dict[str, list[Container]] = {}
    for container in state.containers:
        if container.manager in ("kubelet", "openshift") and state.owned_by(container):
            granted.setdefault(container.pod_uid, []).append(container)

    def held_by(uid: str) -> CpuSet:
        return CpuSet.union(map(state.owned_by, granted.get(uid, ())))

    if state.objects.pods is not None:
        return (Tenant(pod, held_by(uid)) for uid, pod in state.pods.items() if _can_move(pod))
    made_up = ((uid, _made_up(state, containers)) for uid, containers in granted.items())
    return (Tenant(pod, held_by(uid)) for uid, pod in made_up if pod)


def _can_move(pod: PodObject) -> bool:
    """Daemons and static pods belong to their node."""
    return not (pod.is_finished or pod.workload.startswith("DaemonSet/") or pod.uid != pod.api_uid)


def _made_up(state: NodeState, containers: list[Container]) -> PodObject | None:
    first = containers[0]
    if not (first.namespace and first.pod and any(container.running for container in containers)):
        return None
    specs = [
        PodContainer(
            c.name or c.subject, "app" if c.running else "init", asked_millicores=1000 * len(state.owned_by(c))
        )
        for c in sorted(containers, key=lambda container: bool(container.running))
    ]
    uid = first.pod_uid
    return PodObject(first.namespace, first.pod, uid, uid, state.name, "", qos="Guaranteed", containers=specs)
