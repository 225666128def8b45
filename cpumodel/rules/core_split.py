"""An exclusive CPU shares its core with another owner's work."""

from collections.abc import Iterator

from cpumodel.allocator.policy import is_on
from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.document import Container, Finding, Unchecked
from cpumodel.rules.common import grant_key, shared_pools, unchecked_for, unknown_grants
from cpumodel.state import NodeState
from cpumodel.text import cpus_phrase, listed

CODE = "core-split"


def check(state: NodeState) -> Iterator[Finding | Unchecked]:
    topology, config = state.report.topology, state.report.kubelet_config
    if topology and all(len(core.cpus) == 1 for core in topology.cores):
        return
    yield from unknown_grants(CODE, state, needs_topology=True)
    if topology is None:
        return
    shared = _shared_cpus(state)
    owners = [(container, state.owned_by(container)) for container in state.pinned]
    core_of = topology.core_of
    doubtful, told = [], NO_CPUS  # A core that two containers split is one fault.
    for container, grant in owners:
        siblings = CpuSet.union(core_of.get(cpu, NO_CPUS) for cpu in grant) - grant - told
        is_kubelets = container.manager in ("kubelet", "openshift")
        if not siblings or (is_kubelets and config and is_on(config.options, "distribute-cpus-across-cores")):
            continue
        if is_kubelets and config is None:
            doubtful.append(container)
            continue
        others = {other.subject: siblings & cpus for other, cpus in owners if siblings.meets(cpus)}
        rest = siblings - CpuSet.union(others.values())
        if taken := {**others, **_in_pools(state, rest, shared or NO_CPUS)}:
            theirs = CpuSet.union(taken.values())
            cores = CpuSet.union(core_of[cpu] for cpu in theirs)
            told |= cores
            yield _finding(container, cores & grant, theirs, list(others), list(taken))
        elif shared is None:
            doubtful.append(container)
    yield from unchecked_for(CODE, "the manager's options or its shared pool are unknown", state, doubtful)


def _shared_cpus(state: NodeState) -> CpuSet | None:
    """Where a manager does not tell its shared pool, the containers on it do."""
    sets = [pool.cpus for pool in shared_pools(state)]
    if None not in sets:
        return CpuSet.union(filter(None, sets))
    return CpuSet.union(c.enforced for c in state.running if c.exclusive is False and c.enforced) or None


def _in_pools(state: NodeState, cpus: CpuSet, shared: CpuSet) -> dict[str, CpuSet]:
    reserved = cpus & CpuSet.union(pool.cpus or NO_CPUS for pool in state.pools if pool.role == "reserved")
    parts = {"the shared pool": (cpus & shared) - reserved, "the reserved CPUs": reserved}
    return {name: part for name, part in parts.items() if part}


def _finding(container: Container, own: CpuSet, theirs: CpuSet, others: list[str], owners: list[str]) -> Finding:
    return Finding(
        code=CODE,
        key=grant_key(container),
        severity="info",
        title="An exclusive CPU shares its core",
        cpus=own | theirs,
        subjects=[container.subject, *others],
        message=f"{container.subject} holds {cpus_phrase(own)}, but the sibling {cpus_phrase(theirs)} "
        f"{'belongs' if len(theirs) == 1 else 'belong'} to {listed(owners)}.",
        remedy="Threads of one core compete for its execution units and caches. Request whole cores, "
        "which the kubelet's option full-pcpus-only enforces.",
        confirm=f"cat /sys/devices/system/cpu/cpu{own.first}/topology/thread_siblings_list",
    )
