"""The kubelet would refuse its checkpoint at its next start, and so would not start."""

from collections.abc import Iterator
from typing import NamedTuple

from cpumodel.allocator.policy import is_on
from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.document import Finding, Unchecked
from cpumodel.rules.common import SHOW_CHECKPOINT
from cpumodel.state import NodeState
from cpumodel.text import cpus_phrase

CODE = "restart-unsafe"
_STRICT = "strict-cpu-reservation"


class _Objection(NamedTuple):
    clause: str
    cpus: CpuSet = NO_CPUS


def check(state: NodeState) -> Iterator[Finding | Unchecked]:
    if state.report.checkpoint is None:  # Every kubelet keeps one, whichever manager pins.
        yield Unchecked(CODE, state.why_unjudged or "the kubelet's checkpoint is unknown")
        return
    results = list(_review(state))
    objections = [result for result in results if isinstance(result, _Objection)]
    if not objections:
        yield from [result for result in results if isinstance(result, Unchecked)][:1]
        return
    yield Finding(
        code=CODE,
        key="kubelet",
        severity="warning",
        title="The kubelet would not restart",
        cpus=CpuSet.union(objection.cpus for objection in objections),
        subjects=["kubelet"],
        message="The kubelet would refuse its checkpoint at its next start: "
        f"{'; '.join(objection.clause for objection in objections)}.",
        remedy="Running pods are not affected until then. Undo the change, or drain the node, "
        "delete /var/lib/kubelet/cpu_manager_state and restart the kubelet.",
        confirm=f"{SHOW_CHECKPOINT} /sys/devices/system/cpu/online",
    )


def _review(state: NodeState) -> Iterator[_Objection | Unchecked]:
    checkpoint, config = state.report.checkpoint, state.report.kubelet_config
    assert checkpoint
    if checkpoint.is_checksum_right is False:
        yield _Objection("its checksum is wrong")
    if config is None:
        yield Unchecked(CODE, "the kubelet's configuration is unknown")
    elif config.policy != checkpoint.policy and config.is_policy_unstated and config.are_flags_hidden:
        yield Unchecked(CODE, "the kubelet's policy may be set by a flag that is out of sight")
    elif config.policy != checkpoint.policy:
        yield _Objection(f"it has the policy {checkpoint.policy} but the configuration says {config.policy}")
        return
    entries = [cpus for grants in checkpoint.entries.values() for cpus in grants.values()]
    granted = CpuSet.union((*entries, *checkpoint.entries_by_id.values(), *checkpoint.pod_sets.values()))
    if checkpoint.policy != "static" or not (checkpoint.default_cpus or granted):
        return
    if not checkpoint.default_cpus:
        yield _Objection("its default set is empty")
    if twice := granted & checkpoint.default_cpus:
        yield _Objection(f"it has {cpus_phrase(twice)} both in a grant and in the default set", twice)
    yield from _against_machine(state, checkpoint.default_cpus, granted)


def _against_machine(state: NodeState, default: CpuSet, granted: CpuSet) -> Iterator[_Objection | Unchecked]:
    config, topology, known = state.report.kubelet_config, state.report.topology, default | granted
    if topology is None:
        yield Unchecked(CODE, "the topology is unknown")
        return
    if gone := known - topology.online:
        yield _Objection(f"it lists {cpus_phrase(gone)}, but only {topology.online} are online", gone)
    reserved = _next_reserved(state)
    if config is None or reserved is None:
        yield Unchecked(CODE, "the reserved CPUs are unknown")
        # A reservation never takes half of a machine, so more than that cannot be a strict one.
        if 2 * len(unknown := topology.online - known) >= len(topology.online):
            yield _unaccounted(known, unknown)
        return
    is_strict, is_left_out = is_on(config.options, _STRICT), not reserved & known
    if is_left_out and not is_strict:
        openshift = state.manager("openshift")
        if openshift and "workload-partitioning" in openshift.options:
            is_strict = True
        elif known | reserved == topology.online and (
            openshift or (config.are_flags_hidden and _STRICT not in config.options)
        ):
            yield Unchecked(CODE, "strict reservation or workload partitioning may be on, out of sight")
            return
    if is_strict and (inside := reserved & known):
        yield _Objection(f"it hands out {cpus_phrase(inside)}, which the configuration strictly reserves", inside)
    elif not is_strict and default and (outside := reserved - default):
        yield _Objection(f"its default set lacks the reserved {cpus_phrase(outside)}", outside)
    if unknown := topology.online - known - reserved:
        yield _unaccounted(known, unknown)


def _unaccounted(known: CpuSet, unknown: CpuSet) -> _Objection:
    return _Objection(f"it knows {cpus_phrase(known)}, but the machine also has {unknown}", unknown)


def _next_reserved(state: NodeState) -> CpuSet | None:
    """The files count, not what the running kubelet started with. By amount, only an unchanged one is known."""
    config = state.report.kubelet_config
    if config is None or config.reserved_cpus:
        return config.reserved_cpus if config else None
    running = next((p.cpus for p in state.pools if p.manager == "kubelet" and p.role == "reserved"), None)
    return running if running and len(running) == -(-config.reserved_millicores // 1000) else None
