"""The balloons policy. A balloon's containers share it, so no container holds CPUs exclusively."""

from collections.abc import Iterator
from itertools import combinations

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.document import Container, Finding, Pool
from cpumodel.kinds.topologies import Zone
from cpumodel.managers.nri.common import NAME, REMEDY, exempted, hides_hyperthreads, terms_for, unpublished
from cpumodel.managers.nri.exemptions import is_exempt, policy_of
from cpumodel.managers.placing import Placement, misconfigured, place, pool_with
from cpumodel.rules.common import grant_key, show_cpuset, show_grants
from cpumodel.state import NodeState
from cpumodel.text import cpus_phrase

IDLE_POOL = "shared idle"
_RESERVED = "reserved[0]"
_REMEDY = "Check the BalloonsPolicy and the plugin's log, then restart the plugin's pod, which rebuilds its balloons."


def pools_of(zones: list[Zone]) -> list[Pool]:
    balloons = _balloons(zones)
    pools = [
        Pool(NAME, z.name, "reserved" if z.name == _RESERVED else "shared", z.sets.get("cpuset")) for z in balloons
    ]
    idle = CpuSet.union(zone.sets.get("shared cpuset") or NO_CPUS for zone in balloons)
    return [*pools, Pool(NAME, IDLE_POOL, "shared", idle)] if idle else pools


def placements(state: NodeState, zones: list[Zone], pools: list[Pool]) -> Iterator[Placement]:
    published = {zone.name: zone.sets.get("cpuset") for zone in _allocations(zones)}
    reaches = [reach for zone in _balloons(zones) if (reach := _reach(zone))]
    policy = policy_of(state, state.objects.balloons_policies)
    for container in state.containers:
        if not container.running:
            yield Placement(container)
        elif is_exempt(state, policy, container):
            yield exempted(container)
        elif declared := published.get(container.subject) or _matching(state, container, reaches):
            yield place(container, NAME, declared, terms_for(state, container, declared), pool_with(pools, declared))
        else:
            yield unpublished(state, container)


def faults(state: NodeState, zones: list[Zone]) -> Iterator[Finding]:
    balloons, confirm = {zone.name: zone for zone in _balloons(zones)}, show_grants(state, NAME)
    owned = sorted(((name, cpus) for name, z in balloons.items() if (cpus := z.sets.get("cpuset"))), key=lambda b: b[0])
    for (first, first_cpus), (second, second_cpus) in combinations(owned, 2):
        if both := first_cpus & second_cpus:
            message = f"The balloons {first} and {second} both own {cpus_phrase(both)}."
            subjects = [f"{NAME}/{first}", f"{NAME}/{second}"]
            key = f"{NAME}/overlap/{first}+{second}"
            yield misconfigured(key, "Two balloons overlap", message, _REMEDY, confirm, subjects, both)
    for zone in _allocations(zones):
        cpus, reach = zone.sets.get("cpuset"), _reach(balloons[zone.parent]) if zone.parent in balloons else None
        if cpus and reach and (outside := cpus - reach):
            message = f"{zone.name} was given {cpus_phrase(cpus)}, but its balloon {zone.parent} has only {reach}."
            title = "A container is outside its balloon"
            yield misconfigured(f"{NAME}/outside/{zone.name}", title, message, _REMEDY, confirm, [zone.name], outside)
    yield from _outside_every_balloon(state, zones)


def _outside_every_balloon(state: NodeState, zones: list[Zone]) -> Iterator[Finding]:
    """Its own balloon is not published, but the policy shows that it must be in one."""
    policy, reaches = policy_of(state, state.objects.balloons_policies), [_reach(zone) for zone in _balloons(zones)]
    if state.why_unjudged or not reaches or None in reaches:
        return
    for container in state.running:
        if container.manager or not container.enforced or is_exempt(state, policy, container) is not False:
            continue
        if outside := min((container.enforced - (reach or NO_CPUS) for reach in reaches), key=len):
            yield Finding(
                code="cpuset-drift",
                key=f"{NAME}/{grant_key(container)}:{container.enforced}",
                severity="warning",
                title="A container is outside every balloon",
                cpus=outside,
                subjects=[container.subject],
                message=f"{container.subject} may run on {cpus_phrase(container.enforced)}, which no balloon covers.",
                remedy=REMEDY,
                confirm=show_cpuset(container),
            )


def _balloons(zones: list[Zone]) -> list[Zone]:
    return [zone for zone in zones if zone.type == "balloon"]


def _allocations(zones: list[Zone]) -> list[Zone]:
    return [zone for zone in zones if zone.type == "allocation for container"]


def _reach(balloon: Zone) -> CpuSet | None:
    own, idle = balloon.sets.get("cpuset"), balloon.sets.get("shared cpuset", NO_CPUS)
    return None if own is None or idle is None else own | idle


def _matching(state: NodeState, container: Container, reaches: list[CpuSet]) -> CpuSet | None:
    if container.enforced in reaches:
        return container.enforced
    return next((reach for reach in reaches if hides_hyperthreads(state, container, reach)), None)
