"""The whole answer to a fit question."""

from collections.abc import Sequence

from cpumodel.fit.answers import AskedContainer, AskedPod, FitAnswer, NodeFit
from cpumodel.fit.demand import Demand
from cpumodel.fit.moves import advise
from cpumodel.fit.nodes import fit_on
from cpumodel.fit.pinning import why_shared
from cpumodel.fit.sites import Site, WithTenants


def fit(sites: Sequence[Site], demand: Demand, with_tenants: WithTenants = iter) -> FitAnswer:
    """The nodes come best first: where it is pinned, where it only runs, the unknown, and the refusals."""
    nodes = sorted((fit_on(site, demand) for site in sites), key=_best_first)
    is_placed = any(node.fits and (node.pinned or not demand.exclusive_cpus) for node in nodes)
    is_refused = any(node.fits is False for node in nodes)
    advice = advise(sites, demand, with_tenants=with_tenants) if is_refused and not is_placed else None
    return FitAnswer(pod=_asked(demand), nodes=nodes, advice=advice)


def _best_first(node: NodeFit) -> tuple[bool, bool, bool, str]:
    return not node.pinned, not node.fits, node.fits is False, node.name


def _asked(demand: Demand) -> AskedPod:
    pod = demand.pod
    containers = [
        AskedContainer(c.name, c.kind, (c.asked_millicores or 0) / 1000, why_shared(pod, c)) for c in pod.containers
    ]
    return AskedPod(pod.workload or None, demand.replicas, containers)
