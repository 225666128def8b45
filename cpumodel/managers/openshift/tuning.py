"""The sets in force on a node: by its own files, or else by its profile where nothing speaks against that."""

from msgspec import Struct

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.document import Pool
from cpumodel.facts.openshift import OpenShiftFacts
from cpumodel.kinds.profiles import Profile
from cpumodel.managers.openshift.requests import MIXED_RESOURCE, is_opted_in
from cpumodel.managers.openshift.selection import is_rolling_out, profiles_of
from cpumodel.managers.openshift.settings import kubelet_reserved_for, mixed_set_of
from cpumodel.managers.openshift.validation import problems_of
from cpumodel.quantity import parse_amount
from cpumodel.state import NodeState

NAME = "openshift"
MANAGEMENT_RESOURCE = "management.workload.openshift.io/cores"


class Tuning(Struct, frozen=True, kw_only=True):
    """`None` is unknown. `mixed` is empty where mixed CPUs is off."""

    profile: Profile | None
    reserved: CpuSet | None
    isolated: CpuSet | None
    offlined: CpuSet | None
    ovs_dpdk: CpuSet | None
    mixed: CpuSet | None
    containers_limit: int | None
    is_partitioned: bool | None
    management: CpuSet | None


def tuning_of(state: NodeState) -> Tuning | None:
    """`None` on a node that shows none."""
    facts, profiles = state.report.openshift or OpenShiftFacts(), profiles_of(state) or []
    limit = facts.containers_limit if facts.containers_limit is not None else advertised(state, MIXED_RESOURCE)
    is_partitioned = facts.is_partitioned
    if is_partitioned is None and (cores := advertised(state, MANAGEMENT_RESOURCE)) is not None:
        is_partitioned = cores > 0
    # A partitioned cluster's nodes have those files from the start, but they confine nothing yet.
    is_bare = NO_CPUS in (facts.reserved, facts.management) and not (facts.reserved or facts.shared or facts.management)
    is_seen = (state.report.openshift and not is_bare) or (is_partitioned and kubelet_pool(state, "shared"))
    annotated = (pod for pod in state.pods.values() if pod.annotations)
    is_asked_for = any(is_opted_in(pod, spec.name) for pod in annotated for spec in pod.containers)
    if not (profiles or limit or is_seen or is_asked_for):
        return None
    profile = profiles[0] if len(profiles) == 1 else None
    applied = profile if profile and _is_applied(state, profile) else None
    reserved = facts.reserved or (applied.reserved if applied else None)
    ovs_dpdk = applied.ovs_dpdk if applied else None
    isolated = facts.isolated - (ovs_dpdk or NO_CPUS) if facts.isolated else applied.isolated if applied else None
    return Tuning(
        profile=profile,
        reserved=reserved,
        isolated=isolated,
        offlined=applied.offlined if applied else None,
        ovs_dpdk=ovs_dpdk,
        mixed=facts.shared if facts.shared is not None else _mixed_set(state, applied, limit),
        containers_limit=limit,
        is_partitioned=is_partitioned,
        management=facts.management if facts.management is not None else reserved,
    )


def advertised(state: NodeState, resource: str) -> int | None:
    """How many the Node offers, or `None` when its capacity is unknown, or lacks what the node is seen to use."""
    node = state.objects.node
    if node is None or (node.capacity_millicores is None and not node.extended_capacity):
        return None
    try:
        amount, fraction = divmod(parse_amount(node.extended_capacity.get(resource, "0")), 1000)
    except ValueError:
        return None
    # A Node written by hand may leave it out.
    return None if fraction or (amount == 0 and _is_in_use(state, resource)) else amount


def _is_in_use(state: NodeState, resource: str) -> bool:
    if resource in state.resources_in_use:
        return True
    if resource != MIXED_RESOURCE:
        return False
    cgroups = state.report.openshift.cgroups.values() if state.report.openshift else ()
    # The kubelet reserves a profile's mixed set only while the feature is on.
    with_mixed = [kubelet_reserved_for(p, mixed) for p in profiles_of(state) or () if (mixed := mixed_set_of(p))]
    return kubelet_reserved(state) in with_mixed or any(cgroup.child_cpus is not None for cgroup in cgroups)


def kubelet_pool(state: NodeState, role: str) -> Pool | None:
    return next((pool for pool in state.pools if pool.manager == "kubelet" and pool.role == role), None)


def kubelet_reserved(state: NodeState) -> CpuSet | None:
    pool, config = kubelet_pool(state, "reserved"), state.report.kubelet_config
    return (config.reserved_cpus if config else None) or (pool.cpus if pool else None)


def _is_applied(state: NodeState, profile: Profile) -> bool:
    if problems_of(profile) or profile.is_paused or profile.is_degraded or is_rolling_out(profile, state.objects.node):
        return False
    expected = (kubelet_reserved_for(profile, mixed_set_of(profile)), kubelet_reserved_for(profile, NO_CPUS))
    return kubelet_reserved(state) in (None, *expected)


def _mixed_set(state: NodeState, applied: Profile | None, limit: int | None) -> CpuSet | None:
    """A feature gate that cannot be seen from here decides whether the profile's set is in use."""
    if limit == 0:
        return NO_CPUS
    if applied is None:
        return None
    wanted, reserved = mixed_set_of(applied), kubelet_reserved(state)
    if limit:
        return wanted or None
    if not wanted:
        return NO_CPUS
    return None if reserved is None else wanted & reserved
