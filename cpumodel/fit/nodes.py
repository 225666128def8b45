"""One node's answer: the scheduler's, and then its CPU manager's."""

from collections.abc import Iterator
from typing import Any

from cpumodel.allocator import room
from cpumodel.allocator.admission import Kubelet
from cpumodel.allocator.errors import AllocationError, UnpredictableError
from cpumodel.cpuset import CpuSet
from cpumodel.fit import by_counts
from cpumodel.fit.answers import ContainerFit, NodeFit
from cpumodel.fit.demand import Demand
from cpumodel.fit.pinning import why_shared
from cpumodel.fit.refusals import describe_refusal
from cpumodel.fit.scheduler import CORDON, untolerated, why_unselected
from cpumodel.fit.sites import Site
from cpumodel.kinds.scheduling import Taint
from cpumodel.limits import MAX_CPUS
from cpumodel.text import counted, cpus_phrase, listed

UNSCHEDULABLE = "Unschedulable"
_NOT_FOR_WORKLOADS = ("node.kubernetes.io/", "node-role.kubernetes.io/control-plane", "node-role.kubernetes.io/master")


def fit_on(site: Site, demand: Demand, with_replicas: bool = True) -> NodeFit:
    asking = _Asking(site, demand, with_replicas)
    try:
        refusal = asking.scheduler()
        if refusal and demand.pod.node == site.name and site.kubelet and not site.doubt:
            # A pod that names its node meets the CPU manager first, and the scheduler's tests only after that.
            return own if (own := asking.cpu_manager()).fits is False else refusal
        return refusal or asking.cpu_manager()
    except UnpredictableError as doubt:
        return asking.answer(None, f"It cannot be known, because {doubt}.")


def why_kept_off(site: Site, demand: Demand) -> tuple[str, str] | None:
    """The reason and the cause, where the pod may not go to this node however empty it is."""
    pod = demand.pod
    if pod.node and pod.node != site.name:
        return UNSCHEDULABLE, f"the pod's spec.nodeName is {pod.node}"
    if site.node and (cause := why_unselected(pod, site.node)):
        return "NodeAffinity" if pod.node else UNSCHEDULABLE, cause
    if taint := _barring(site, demand):
        cause = "the node is cordoned" if taint == CORDON else f"the pod does not tolerate the taint {taint}"
        return "TaintToleration" if pod.node else UNSCHEDULABLE, cause
    lacking = demand.managers_needed and demand.managers_needed.difference(pool.manager for pool in site.pools)
    if lacking and not site.doubt:
        return UNSCHEDULABLE, f"the pod asks {min(lacking)} for its CPUs, which does not run this node"
    return None


def _barring(site: Site, demand: Demand) -> Taint | None:
    """A pod that names its node passes the scheduler by. A mere count is taken to tolerate a dedicated node."""
    for taint in untolerated(demand.pod, site.node) if site.node else ():
        is_assumed_tolerated = demand.is_count and not taint.key.startswith(_NOT_FOR_WORKLOADS)
        if not is_assumed_tolerated and (taint.effect == "NoExecute" or not demand.pod.node):
            return taint
    return None


class _Asking:
    def __init__(self, site: Site, demand: Demand, with_replicas: bool) -> None:
        self._site, self._demand, self._pod, self._with_replicas = site, demand, demand.pod, with_replicas
        self._room = site.budget.room_for(demand.millicores) if site.budget else None
        self._scheduled = 1 if demand.is_daemon else self._room

    def answer(self, fits: bool | None, message: str, **details: Any) -> NodeFit:
        details.setdefault("replicas", 0 if fits is False else None)
        return NodeFit(
            name=self._site.name,
            simulated=self._site.simulated,
            fits=fits,
            message=message,
            unchecked=list(self._unchecked()),
            **details,
        )

    def scheduler(self) -> NodeFit | None:
        refusal, budget = why_kept_off(self._site, self._demand), self._site.budget
        if refusal is None and budget and self._room == 0:
            own_word = "OutOfpods" if budget.pods is not None and budget.pods <= 0 else "OutOfcpu"
            refusal = own_word if self._pod.node else UNSCHEDULABLE, budget.why_not(self._demand.millicores)
        if refusal is None:
            return None
        who = "The scheduler would pass this node over" if refusal[0] == UNSCHEDULABLE else "The kubelet would refuse"
        return self.answer(False, f"{who}: {refusal[1]}.", reason=refusal[0])

    def cpu_manager(self) -> NodeFit:
        site = self._site
        if site.doubt:
            raise UnpredictableError(site.doubt)
        # Koordinator may stand beside the static policy, and then takes only the pods that ask it.
        may_ask_pools = site.pools and not (site.kubelet and self._demand.is_count)
        if may_ask_pools and (count := by_counts.count_for(self._demand, site.pools)):
            return self._by_count(count)
        if site.kubelet:
            return self._by_allocator(site.kubelet)
        if site.pools:
            manager = site.pools[0].manager
            return self._unpinned(f"The node's manager is {manager}, and {by_counts.WHY_NOT_ASKED[manager]}.")
        return self._unpinned("The kubelet's CPU manager policy is none.")

    def _by_allocator(self, kubelet: Kubelet) -> NodeFit:
        pod, needs = self._pod, self._demand.needs
        if pod.has_pod_resources and self._site.has_pod_level_managers:
            raise UnpredictableError("pod-level allocation is switched on, and is not predicted")
        if not self._demand.exclusive_cpus:
            main = next(container for container in pod.containers if container.kind == "app")
            return self._unpinned(why_shared(pod, main) or "")
        try:
            grants = kubelet.admit(needs)
        except AllocationError as error:
            message = f"The kubelet would refuse: {describe_refusal(error, kubelet, self._demand.exclusive_cpus)}."
            return self.answer(False, message, reason=error.reason, basis="allocator")
        shares = listed([f"{name} {cpus_phrase(cpus)}" for name, cpus in grants.items()])
        message = " ".join([f"It fits: the kubelet would give {shares}.", *self._caveats(kubelet, grants)])
        replicas = room.replicas(kubelet, needs, self._scheduled or MAX_CPUS) if self._with_replicas else None
        containers = [ContainerFit(need.name, grants.get(need.name)) for need in needs]
        return self.answer(True, message, pinned=True, basis="allocator", replicas=replicas, containers=containers)

    def _caveats(self, kubelet: Kubelet, grants: dict[str, CpuSet]) -> Iterator[str]:
        if taken := CpuSet.union(grants.values()) - kubelet.free:
            yield f"That includes {cpus_phrase(taken)}, not free: the kubelet miscounts cores of uneven size."
        if self._site.aligns_memory:
            yield "The node also aligns memory, which may steer it to other CPUs or refuse it."

    def _by_count(self, count: by_counts.Count) -> NodeFit:
        pool = count.pool
        facts = (
            f"the pool {pool.manager}/{pool.name} has {counted(count.free, f'free {count.unit}')}, "
            f"and the pod needs {count.needed}"
        )
        if not count.replicas:
            return self.answer(
                False, f"By counts alone it does not fit: {facts}.", reason=UNSCHEDULABLE, basis="counts"
            )
        message = f"By counts alone it fits: {facts}. Which CPUs it would get is not predicted."
        replicas = min(count.replicas, self._scheduled or MAX_CPUS)
        return self.answer(True, message, pinned=True, basis="counts", replicas=replicas, containers=self._unplaced())

    def _unpinned(self, cause: str) -> NodeFit:
        message = f"It would run, but without exclusive CPUs. {cause}"
        return self.answer(True, message, pinned=False, replicas=self._scheduled, containers=self._unplaced())

    def _unplaced(self) -> list[ContainerFit]:
        return [ContainerFit(container.name, None) for container in self._pod.containers]

    def _unchecked(self) -> Iterator[str]:
        site, scheduling = self._site, self._pod.scheduling
        yield from ("memory", "devices")
        if site.budget is None:
            yield "requests"
        if site.node is None and (scheduling.selector or scheduling.terms is not None):
            yield "labels"
        if (site.node and site.node.taints) if self._demand.is_count else site.node is None:
            yield "taints"
        if self._pod.runtime_class and not self._pod.overhead_millicores:
            yield "runtime-class"
        yield from scheduling.other_rules
