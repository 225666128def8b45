"""The topology-aware policy: nested pools in the API, and grants only on the node."""

from collections.abc import Iterator

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.document import Container, Pool
from cpumodel.facts.nri import NriGrant
from cpumodel.kinds.topologies import Zone
from cpumodel.managers.nri.common import NAME, exempted, terms_for, unpublished
from cpumodel.managers.nri.exemptions import is_exempt, policy_of
from cpumodel.managers.placing import Placement, capacity_of, has_failed, place, pool_with, unplaced
from cpumodel.state import NodeState, Terms

_EXCLUSIVE_POOL = "exclusive"
_RESERVED_POOL = "reserved"


def pools_of(state: NodeState, zones: list[Zone]) -> list[Pool]:
    facts = None if has_failed(state, NAME) else state.report.nri
    held = CpuSet.union(facts.grants[c.id].exclusive for c in state.running if c.id in facts.grants) if facts else None
    reserved, shared, isolated = (_union(zones, f"{kind} cpuset") for kind in ("reserved", "shared", "isolated"))
    # The zones leave out what is granted, so without the grants the whole is unknown.
    cpus = None if shared is None or isolated is None or held is None else shared | isolated | held
    return [
        Pool(NAME, _RESERVED_POOL, "reserved", reserved),
        *(Pool(NAME, z.name, "shared", z.sets["shared cpuset"]) for z in zones if "shared cpuset" in z.sets),
        Pool(NAME, _EXCLUSIVE_POOL, "exclusive", cpus, capacity_of(state, cpus, held)),
    ]


def placements(state: NodeState, pools: list[Pool]) -> Iterator[Placement]:
    grants = state.report.nri.grants if state.report.nri else {}
    reserved = next(pool.cpus for pool in pools if pool.name == _RESERVED_POOL)
    policy = policy_of(state, state.objects.aware_policies)
    may_pin_nothing = policy is None and state.objects.aware_policies != [] and _is_all_unpinned(state, grants)
    of_system = {container.enforced for container in state.running if container.namespace == "kube-system"}
    for container in state.containers:
        grant = grants.get(container.id or "")
        if not container.running:
            yield Placement(container)
        elif is_exempt(state, policy, container):
            yield exempted(container)
        elif may_pin_nothing:
            yield unplaced(container, Terms(may_share=container.enforced or NO_CPUS))
        elif grant and grant.exclusive and grant.is_partial and container.enforced != grant.exclusive:
            yield _partly_known(state, container, grant, pools)
        elif grant and grant.exclusive:
            declared = _exclusive_set(state, container, grant)
            terms = terms_for(state, container, declared, owned=grant.exclusive)
            yield place(container, NAME, declared, terms, _EXCLUSIVE_POOL, exclusive=True)
        elif cpus := _shared_set(container, grant, reserved, of_system):
            yield place(container, NAME, cpus, terms_for(state, container, cpus), pool_with(pools, cpus))
        else:
            yield unpublished(state, container)


def _is_all_unpinned(state: NodeState, grants: dict[str, NriGrant]) -> bool:
    """What `pinCPU: false` looks like: the plugin grants CPUs, and sets no cpuset."""
    granted, topology = [c for c in state.running if c.id in grants], state.report.topology
    everything = topology.online if topology else CpuSet.union(c.enforced for c in state.running if c.enforced)
    return len(granted) > 1 and all(container.enforced == everything for container in granted)


def _partly_known(state: NodeState, container: Container, grant: NriGrant, pools: list[Pool]) -> Placement:
    """It may have a pool's shared CPUs beside its own, and the cache does not name those."""
    extra = (container.enforced or NO_CPUS) - grant.exclusive
    shared = [pool.cpus for pool in pools if pool.role == "shared"]
    declared = grant.exclusive | extra if extra in shared else None if extra and not shared else grant.exclusive
    terms = terms_for(state, container, declared or NO_CPUS, owned=grant.exclusive)
    return place(container, NAME, declared, terms, _EXCLUSIVE_POOL, exclusive=True)


def _union(zones: list[Zone], attribute: str) -> CpuSet | None:
    sets = [zone.sets.get(attribute, NO_CPUS) for zone in zones]
    return None if not sets or None in sets else CpuSet.union(filter(None, sets))


def _exclusive_set(state: NodeState, container: Container, grant: NriGrant) -> CpuSet:
    """Only a request with a fraction needs the shared CPUs as well."""
    spec = state.spec_of(container)
    has_fraction = spec is not None and (spec.asked_millicores or 0) % 1000 != 0
    keeps_to_own = container.enforced is not None and container.enforced <= grant.exclusive
    return grant.exclusive if keeps_to_own and not has_fraction else grant.exclusive | grant.shared


def _shared_set(
    container: Container, grant: NriGrant | None, reserved: CpuSet | None, of_system: set[CpuSet | None]
) -> CpuSet | None:
    """The file has no key for reserved CPUs, on which the policy runs kube-system and any namespace it is told to."""
    enforced = container.enforced
    if enforced and reserved and enforced <= reserved:
        return enforced
    if grant is None:
        return None
    may_be_reserved = reserved is None and enforced and enforced in of_system
    return None if may_be_reserved and not (enforced or NO_CPUS) & grant.shared else grant.shared
