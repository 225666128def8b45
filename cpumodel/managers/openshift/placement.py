"""Corrects the kubelet's account for what CRI-O does: it adds the mixed set, and confines management pods."""

from msgspec.structs import replace

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.document import Container
from cpumodel.facts.openshift import TunedCgroup
from cpumodel.managers.openshift import requests
from cpumodel.managers.openshift.pools import ISOLATED_POOL, workload_cpus
from cpumodel.managers.openshift.tuning import NAME, Tuning, kubelet_reserved
from cpumodel.state import NodeState, Terms, key_of

_MIXED_REMEDY = (
    "CRI-O adds the mixed set to the kubelet's grant when it creates the container, and neither reads the cgroup "
    "back. Recreate the pod. If the mixed set goes again, update CRI-O: before 1.30 a resource update drops it."
)
_MANAGEMENT_REMEDY = (
    "CRI-O confines a management container only when it creates it, and the kubelet leaves it alone. "
    "Check that CRI-O has the management workload, then recreate the pod."
)
_WORKLOAD_REMEDY = (
    "Just after a grant this is lag, which ends within one reconcile period. Otherwise check that the kubelet "
    "has started since /etc/kubernetes/openshift-workload-pinning was written, then recreate the pod."
)

Placement = tuple[Container, Terms]


def placed(state: NodeState, tuning: Tuning) -> NodeState:
    containers, terms = [], dict(state.terms)
    for container in state.containers:
        place = _pinned if container.exclusive else _unpinned
        if container.running and (placement := place(state, tuning, container)):
            container, terms[key_of(container)] = placement
        containers.append(container)
    return replace(state, containers=containers, terms=terms)


def tuned_cgroup(state: NodeState, container: Container) -> TunedCgroup:
    facts = state.report.openshift
    return (facts.cgroups.get(container.id or "") if facts else None) or TunedCgroup()


def _pinned(state: NodeState, tuning: Tuning, container: Container) -> Placement | None:
    grant, is_due = container.declared, _is_due_mixed_set(state, container)
    if grant is None or is_due is False or tuning.mixed == NO_CPUS:
        return None
    extra = (container.enforced or NO_CPUS) - grant
    terms = replace(state.terms_of(container), owned=grant, remedy=_MIXED_REMEDY)
    if tuning.mixed is None:
        # Whatever the mixed set is, it lies among the kubelet's reserved CPUs.
        may_be_mixed = (is_due or extra) and extra <= (kubelet_reserved(state) or extra)
        return (container, replace(terms, match="ignored")) if may_be_mixed else None
    if not (is_due or (extra and state.online_part(tuning.mixed) <= extra | grant)):
        return None
    pool = ISOLATED_POOL if tuning.isolated else None
    return replace(container, manager=NAME, pool=pool, declared=grant | tuning.mixed), terms


def _is_due_mixed_set(state: NodeState, container: Container) -> bool | None:
    """`None` where it cannot be told, and the container is right with or without it."""
    pod, spec = state.pods.get(container.pod_uid), state.spec_of(container)
    if pod and spec and not requests.asks_for_mixed(pod, spec):
        return False
    if tuned_cgroup(state, container).child_cpus is not None:
        return True
    return True if pod and requests.is_opted_in(pod, container.name) and requests.has_profiles_class(pod) else None


def _unpinned(state: NodeState, tuning: Tuning, container: Container) -> Placement | None:
    # One that the kubelet put in no pool is a slice of its pod's own grant, or has no name and may hold a grant.
    if tuning.is_partitioned is False or (container.pool is None and (container.declared or container.name is None)):
        return None
    pod = state.pods.get(container.pod_uid)
    management = (pod and requests.own_management_cpus(pod, container.name)) or tuning.management or None
    # The places that would be right for it, the likeliest first. Its cgroup chooses among them.
    options: list[tuple[CpuSet | None, str | None]] = []
    if tuning.is_partitioned is None:
        options.append((container.declared, None))
    if pod is None or not requests.is_management(pod):
        options.append((workload_cpus(state), _WORKLOAD_REMEDY))
    if pod is None or requests.is_management(pod):
        options.append((management, _MANAGEMENT_REMEDY))
    fitting = [o for o in options if o[0] and container.enforced and state.online_part(o[0]) == container.enforced]
    cpus, remedy = (fitting or [option for option in options if option[0] is None] or options)[0]
    if remedy is None or (cpus is None and container.declared is None):
        return None
    terms = state.terms_of(container)
    if cpus is None:
        return replace(container, manager=None, pool=None, declared=None), terms
    pool = next((p.name for p in state.pools if p.manager == NAME and p.cpus == cpus and not p.capacity), None)
    return replace(container, manager=NAME, pool=pool, exclusive=False, declared=cpus), replace(terms, remedy=remedy)
