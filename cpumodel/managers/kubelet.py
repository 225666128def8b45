"""The kubelet's CPU manager: its pools, and the CPUs that it declared for each container."""

import math
import re
from collections.abc import Iterator

from msgspec.structs import replace

from cpumodel.containers import describe, pods_of_certain_containers
from cpumodel.cpuset import CpuSet
from cpumodel.document import Capacity, Container, Finding, Manager, Pool, Unchecked
from cpumodel.report import Checkpoint, KubeletConfig, NodeReport
from cpumodel.state import NodeState, Terms, key_of
from cpumodel.topology import Topology

NAME = "kubelet"
_SHARED_POOL = "default"
_EXCLUSIVE_POOL = "allocatable"
# An ephemeral container keeps the shared pool of the moment it started. The node can tell one only by the
# name that `kubectl debug` gives it.
_EPHEMERAL_NAME = re.compile(r"debugger-[a-z0-9]{5}")


def explain(state: NodeState) -> NodeState:
    report = state.report
    checkpoint, config = report.checkpoint, report.kubelet_config
    if not (checkpoint or config or any(s.name.startswith("kubelet-") and s.status == "error" for s in report.sources)):
        return state
    # The checkpoint is what the running kubelet wrote. Flags may override a file's silence or its `none`.
    policy = checkpoint.policy if checkpoint else "static" if config and config.policy == "static" else None
    manager = Manager(NAME, policy, config.options if config else {}, config.topology_policy if config else None)
    state = replace(state, managers=[*state.managers, manager])
    if checkpoint is None:
        state = replace(state, blockers=[*state.blockers, "the kubelet's grants are unknown"])
    if policy == "none":
        return replace(state, containers=[replace(c, manager=NAME, exclusive=False) for c in state.containers])
    if policy != "static":
        return state
    containers = list(_declared(report, checkpoint, state.containers)) if checkpoint else state.containers
    terms = {key_of(c): Terms(match="ignored") for c in containers if not c.exclusive and _is_ephemeral(state, c)}
    return replace(state, pools=[*state.pools, *_pools(report)], containers=containers, terms=terms)


def faults(state: NodeState) -> Iterator[Finding | Unchecked]:
    yield from ()


def _is_ephemeral(state: NodeState, container: Container) -> bool:
    spec = state.spec_of(container)
    return spec.kind == "ephemeral" if spec else bool(_EPHEMERAL_NAME.fullmatch(container.name or ""))


def _declared(report: NodeReport, checkpoint: Checkpoint, running: list[Container]) -> Iterator[Container]:
    by_pod: dict[str, list[Container]] = {uid: [] for uid in checkpoint.entries}
    for container in running:
        by_pod.setdefault(container.pod_uid, []).append(container)
    certain = pods_of_certain_containers(report)
    for uid, containers in by_pod.items():
        if uid in checkpoint.pod_level_uids:  # Its containers may share an entry, which is then no exclusive grant.
            yield from containers
            continue
        grants = checkpoint.entries.get(uid, {})
        containers = [_named_by_grant(container, grants, containers) for container in containers]
        all_named = report.pods is not None and all(container.name for container in containers)
        for container in containers:
            if container.name in grants:
                yield _granted(container, grants[container.name])
            elif container.name or container.enforced == checkpoint.default_cpus or (not grants and uid in certain):
                yield replace(
                    container, manager=NAME, pool=_SHARED_POOL, exclusive=False, declared=checkpoint.default_cpus
                )
            else:
                yield container
        for name in sorted(grants.keys() - {container.name for container in containers}):
            idle = describe(report, uid, "Guaranteed", name)
            yield _granted(replace(idle, running=False if all_named else None), grants[name])


def _named_by_grant(container: Container, grants: dict[str, CpuSet], siblings: list[Container]) -> Container:
    """Without logs, a container is known by being the only match for one of its pod's grants."""
    if container.name:
        return container
    taken = {sibling.name for sibling in siblings}
    names = [name for name, cpus in grants.items() if cpus == container.enforced and name not in taken]
    if len(names) != 1 or sum(sibling.enforced == container.enforced for sibling in siblings) != 1:
        return container
    return replace(container, name=names[0], subject=f"{container.subject.rpartition('/')[0]}/{names[0]}")


def _granted(container: Container, cpus: CpuSet) -> Container:
    return replace(container, manager=NAME, pool=_EXCLUSIVE_POOL, exclusive=True, declared=cpus)


def _pools(report: NodeReport) -> list[Pool]:
    topology, checkpoint, config = report.topology, report.checkpoint, report.kubelet_config
    reserved = config.reserved_cpus if config else None
    allocatable = topology.online - reserved if topology and reserved else None
    return [
        Pool(NAME, "reserved", "reserved", reserved),
        Pool(NAME, _SHARED_POOL, "shared", checkpoint.default_cpus if checkpoint else None),
        Pool(NAME, _EXCLUSIVE_POOL, "exclusive", allocatable, _capacity(topology, checkpoint, config)),
    ]


def _capacity(topology: Topology | None, checkpoint: Checkpoint | None, config: KubeletConfig | None) -> Capacity:
    if topology is None:
        return Capacity(None, None, None, None, None)
    total = held = free = free_cpus = free_cores = None
    if config and config.reserved_cpus:
        total = len(topology.online - config.reserved_cpus)
    elif config and config.reserved_millicores:
        total = max(0, len(topology.online) - math.ceil(config.reserved_millicores / 1000))
    if checkpoint:
        granted = CpuSet.union(cpus for grants in checkpoint.entries.values() for cpus in grants.values())
        held = len(granted & topology.online)
        if config and config.reserved_cpus:
            free_cpus = (checkpoint.default_cpus & topology.online) - config.reserved_cpus - granted
            free, free_cores = len(free_cpus), sum(core.cpus <= free_cpus for core in topology.cores)
        elif total is not None:
            free = max(0, total - held)
    return Capacity(total, held, free, free_cpus, free_cores)
