"""When a pod fits nowhere: the fewest pods whose move would make room, and where each would go."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, combinations, islice, takewhile

from msgspec.structs import replace

from cpumodel.allocator import room
from cpumodel.allocator.admission import Kubelet
from cpumodel.allocator.errors import UnpredictableError
from cpumodel.cpuset import CpuSet
from cpumodel.fit.answers import Advice, NodeFit, PodMove
from cpumodel.fit.demand import Demand
from cpumodel.fit.nodes import fit_on, why_kept_off
from cpumodel.fit.pinning import exclusive_cpus
from cpumodel.fit.scheduler import requested_millicores
from cpumodel.fit.sites import Site, Tenant, WithTenants
from cpumodel.text import counted, listed

MOST_NODES = 100  # On which room is sought. The pods that are moved may go to any.
MOST_STEPS = 200_000
_STEPS_PER_TRIAL = 20  # Asking a node costs about that many sums.


class _CutShortError(Exception):
    pass


def advise(
    sites: Sequence[Site], demand: Demand, most_steps: int = MOST_STEPS, with_tenants: WithTenants = iter
) -> Advice | None:
    """Room is made only on nodes that the kubelet pins, and there is no advice if the pod may go to none of those."""
    known = [site for site in sites if not site.doubt]
    if not any(site.kubelet and not why_kept_off(site, demand) for site in known):
        return None
    search = _Search(known, demand, most_steps)
    roomiest = list(islice(search.large_enough(), MOST_NODES + 1))
    try:
        advice = search.smallest(with_tenants(roomiest[:MOST_NODES]))
    except _CutShortError:
        message = (
            f"The search was cut short while it tried moving {counted(search.size, 'pod')}, so a way may have been "
            "missed. With a selector for fewer nodes it gets further."
        )
        advice = Advice(node=None, message=message, cut_short=True)
    if len(roomiest) > MOST_NODES and len(advice.moves) != 1:
        message = f"{advice.message} Room was sought only on the {MOST_NODES} nodes with the most free CPUs."
        advice = replace(advice, message=message, cut_short=True)
    if unknown := len(sites) - len(known):
        return replace(advice, message=f"{advice.message} This leaves out {counted(unknown, 'node')} of unknown state.")
    return advice


class _Search:
    def __init__(self, sites: list[Site], demand: Demand, steps: int) -> None:
        self._sites = sorted(sites, key=lambda site: (-_free(site), site.name))
        self._demand, self._needed, self._steps = demand, demand.exclusive_cpus, steps
        self._lacking = self._needed - sum(map(_free, sites))
        self.size = 1

    def large_enough(self) -> Iterator[Site]:
        """Those that would take the pod if they were empty, which many nodes would do alike."""

        @cache
        def admits(kubelet: Kubelet) -> bool:
            try:
                return room.admits(kubelet, self._demand.needs)
            except UnpredictableError:
                return False

        allowed = (site for site in self._sites if not why_kept_off(site, self._demand))
        return (site for site in allowed if site.kubelet and admits(site.kubelet.emptied()))

    def smallest(self, origins: Iterable[Site]) -> Advice:
        hopeful = [(site, tenants) for site in origins if (tenants := self._worth_moving(site))]
        if not hopeful:
            message = "No move makes room: even with every movable pod gone, no kubelet would admit it."
            return Advice(node=None, message=message, cut_short=False)
        hopeful = [(site, tenants) for site, tenants in hopeful if _stranded(tenants) >= self._lacking]
        for self.size in range(1, max((len(tenants) for _, tenants in hopeful), default=0) + 1):
            for site, tenants in hopeful:
                for leaving in combinations(tenants, self.size):
                    if advice := self._after(site, leaving):
                        return advice
        message = "No move makes room: the pods that are in the way would fit nowhere else."
        return Advice(node=None, message=message, cut_short=False)

    def _worth_moving(self, site: Site) -> list[Tenant]:
        """Those with a controller first, then the smallest. A shared pod is in the way only of the scheduler's sum."""
        if not site.tenants:
            return []
        emptied = _without(site, site.tenants)
        if not fit_on(emptied, self._demand, with_replicas=False).fits:
            return []
        is_sum_tight = site.budget and site.budget.room_for(self._demand.millicores) == 0
        tenants = (t for t in site.tenants if t.cpus or is_sum_tight)
        return sorted(
            tenants, key=lambda t: (not _has_controller(t), len(t.cpus), requested_millicores(t.pod), t.pod.name)
        )

    def _after(self, site: Site, leaving: tuple[Tenant, ...]) -> Advice | None:
        self._spend(1)
        if _free(site) + sum(len(tenant.cpus) for tenant in leaving) < self._needed:
            return None
        cleared = _without(site, leaving)
        fit = self._ask(cleared, self._demand)
        if not fit.fits:
            return None
        filled = cleared.with_pod(self._demand.pod, _cpus_of(fit))
        placed = self._place(site, leaving[::-1], {site.name: filled})
        return None if placed is None else _advice(fit, list(zip(leaving[::-1], placed, strict=True)))

    def _place(self, origin: Site, waiting: tuple[Tenant, ...], changed: dict[str, Site]) -> list[NodeFit] | None:
        """A pod may also come back to its own node, on other CPUs, once the new one is there."""
        if not waiting:
            return []
        successor = Demand.of_successor(waiting[0].pod)
        for home in chain(self._others_with_cpus(origin, successor.exclusive_cpus), [origin]):
            site = changed.get(home.name, home)
            fit = self._ask(site, successor)
            if fit.fits:
                after = {**changed, site.name: site.with_pod(successor.pod, _cpus_of(fit))}
                if (rest := self._place(origin, waiting[1:], after)) is not None:
                    return [fit, *rest]
        return None

    def _others_with_cpus(self, origin: Site, needed: int) -> Iterator[Site]:
        roomy = takewhile(lambda site: _free(site) >= needed, self._sites)
        return (site for site in roomy if site.name != origin.name and site.simulated == origin.simulated)

    def _ask(self, site: Site, demand: Demand) -> NodeFit:
        self._spend(_STEPS_PER_TRIAL)
        return fit_on(site, demand, with_replicas=False)

    def _spend(self, steps: int) -> None:
        self._steps -= steps
        if self._steps < 0:
            raise _CutShortError


def _has_controller(tenant: Tenant) -> bool:
    return bool(tenant.pod.workload) and not tenant.pod.workload.startswith("Pod/")


def _free(site: Site) -> int:
    return len(site.kubelet.free) if site.kubelet else 0


def _stranded(tenants: Sequence[Tenant]) -> int:
    """Moving pods makes no new CPUs, but for those that they held beyond their need."""
    return sum(max(0, len(tenant.cpus) - exclusive_cpus(tenant.pod)) for tenant in tenants)


def _without(site: Site, tenants: Sequence[Tenant]) -> Site:
    for tenant in tenants:
        site = site.without(tenant)
    return site


def _cpus_of(fit: NodeFit) -> CpuSet:
    return CpuSet.union(container.cpus for container in fit.containers if container.cpus)


def _advice(fit: NodeFit, placed: list[tuple[Tenant, NodeFit]]) -> Advice:
    moves = [
        PodMove(
            namespace=tenant.pod.namespace,
            pod=tenant.pod.name,
            workload=tenant.pod.workload or None,
            cpus=tenant.cpus,
            to=home.name,
            containers=home.containers,
        )
        for tenant, home in placed
    ]
    names = listed([f"{move.namespace}/{move.pod}" for move in moves])
    bare = [f"{tenant.pod.namespace}/{tenant.pod.name}" for tenant, _ in placed if not _has_controller(tenant)]
    by_hand = f" No controller is known to recreate {listed(bare)}: save the spec before deleting." if bare else ""
    return Advice(
        node=fit.name,
        message=f"It would fit on {fit.name} after moving {names}.{by_hand}",
        moves=moves,
        containers=fit.containers,
        unchecked=list(dict.fromkeys(name for one in (fit, *(home for _, home in placed)) for name in one.unchecked)),
        cut_short=False,
    )
