"""What the managers that take containers over from the kubelet have in common."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.document import Capacity, Container, Finding, Manager, Pool, Unchecked
from cpumodel.kinds.topologies import ResourceTopology
from cpumodel.rules.common import show_grants
from cpumodel.state import NodeState, Terms, key_of
from cpumodel.text import cpus_phrase


class Placement(NamedTuple):
    """Without `terms`, the container's stay as they are."""

    container: Container
    terms: Terms | None = None


def place(
    container: Container,
    manager: str,
    declared: CpuSet | None,
    terms: Terms,
    pool: str | None = None,
    exclusive: bool = False,
) -> Placement:
    return Placement(replace(container, manager=manager, pool=pool, exclusive=exclusive, declared=declared), terms)


def unplaced(container: Container, terms: Terms) -> Placement:
    return Placement(replace(container, manager=None, pool=None, exclusive=None, declared=None), terms)


def with_manager(
    state: NodeState, manager: Manager, pools: list[Pool], placements: Iterable[Placement], blocker: str | None
) -> NodeState:
    placed = list(placements)
    return replace(
        state,
        managers=[*state.managers, manager],
        pools=[*state.pools, *pools],
        containers=[placement.container for placement in placed],
        terms=state.terms | {key_of(container): terms for container, terms in placed if terms},
        blockers=[*state.blockers, blocker] if blocker else state.blockers,
    )


def kubelet_policy(state: NodeState) -> str | None:
    kubelet = state.manager("kubelet")
    return kubelet.policy if kubelet else None


def has_failed(state: NodeState, source: str) -> bool:
    return any(one.name == source and one.status == "error" for one in state.report.sources)


def has_current_pods(state: NodeState) -> bool:
    return state.objects.pods is not None and "pods" not in state.objects.unavailable


def pool_with(pools: list[Pool], cpus: CpuSet | None) -> str | None:
    return next((pool.name for pool in pools if cpus and pool.cpus == cpus and pool.role != "exclusive"), None)


def capacity_of(state: NodeState, cpus: CpuSet | None, held: CpuSet | None) -> Capacity:
    if cpus is None or held is None:
        return Capacity(None if cpus is None else len(cpus), None if held is None else len(held), None, None, None)
    free, topology = cpus - held, state.report.topology
    free_cores = topology.cores_within(free) if topology else None
    return Capacity(len(cpus), len(held), len(free), free, free_cores)


def resource_topology(state: NodeState) -> ResourceTopology | None:
    return state.objects.topologies[0] if state.objects.topologies else None


def misconfigured(
    key: str,
    title: str,
    message: str,
    remedy: str,
    confirm: str | None,
    subjects: list[str],
    cpus: CpuSet = NO_CPUS,
) -> Finding:
    return Finding(
        code="manager-misconfigured",
        key=key,
        severity="info",
        title=title,
        cpus=cpus,
        subjects=subjects,
        message=message,
        remedy=remedy,
        confirm=confirm,
    )


def publication_faults(state: NodeState, manager: str, agent: str) -> Iterator[Finding | Unchecked]:
    """What a manager publishes must parse, and name only CPUs that are online."""
    published, topology, confirm = resource_topology(state), state.report.topology, show_grants(state, manager)
    if state.objects.topologies is None or "topologies" in state.objects.unavailable:
        yield Unchecked("manager-misconfigured", "the NodeResourceTopology is unknown")
    for place_name, error in published.errors.items() if published else ():
        yield misconfigured(
            f"{manager}/unparsed/{place_name}",
            "A published value does not parse",
            f"The NodeResourceTopology's {place_name} does not parse: {error}.",
            f"Check the log and the version of {agent}, and what else writes this object.",
            confirm,
            [manager],
        )
    if topology is None:
        yield Unchecked(
            "manager-misconfigured", "without the topology, published CPUs may be offline", [f"{manager}/pools"]
        )
        return
    sets = [pool.cpus for pool in state.pools if pool.manager == manager and pool.role != "exclusive"]
    sets += [c.declared for c in state.running if c.manager == manager and not c.exclusive]
    if missing := CpuSet.union(filter(None, sets)) - topology.online:
        yield misconfigured(
            f"{manager}/offline",
            "A published CPU is not online",
            f"The pools of {agent} include {cpus_phrase(missing)}, but only {topology.online} are online.",
            f"Bring the CPUs back online, or restart {agent} so that it reads the machine again.",
            confirm,
            [f"{manager}/pools"],
            missing,
        )
