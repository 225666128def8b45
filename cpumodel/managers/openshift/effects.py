"""Whether the node shows what CRI-O's high-performance annotations ask for."""

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.document import Container
from cpumodel.facts.openshift import OpenShiftFacts
from cpumodel.kinds.pods import PodObject
from cpumodel.managers.openshift.placement import tuned_cgroup
from cpumodel.state import NodeState

_BALANCING, _QUOTA, _IRQS = "cpu-load-balancing.crio.io", "cpu-quota.crio.io", "irq-load-balancing.crio.io"
_C_STATES, _GOVERNOR = "cpu-c-states.crio.io", "cpu-freq-governor.crio.io"
_OFF = ("disable", "true")
_RESUME_LATENCIES = {"enable": "0", "disable": "n/a"}


def missing_effects(state: NodeState, pod: PodObject, container: Container) -> dict[str, bool | None]:
    """For each annotation that asks for something, whether its effect is missing. `None` where that is unknown."""
    facts, tuned = state.report.openshift or OpenShiftFacts(), tuned_cgroup(state, container)
    grant = state.online_part(state.owned_by(container))
    balancing, quota, irqs = (
        pod.annotations.get(f"{key}/{container.name}") or pod.annotations.get(key)
        for key in (_BALANCING, _QUOTA, _IRQS)
    )
    missing: dict[str, bool | None] = {}
    if balancing in _OFF and not tuned.invalid_partition:  # That has a finding of its own.
        missing[_BALANCING] = tuned.is_balanced
    if quota in _OFF:
        missing[_QUOTA] = tuned.has_quota
    if irqs in (*_OFF, "housekeeping"):
        quiet = grant if irqs in _OFF else grant - _housekeeping(state, grant)
        missing[_IRQS] = bool(quiet) and quiet <= facts.irq_cpus if facts.irq_cpus and grant else None
    if c_states := pod.annotations.get(_C_STATES):
        latency = _RESUME_LATENCIES.get(c_states) or c_states.removeprefix("max_latency:").lstrip("+0")
        missing[_C_STATES] = _differs(facts.resume_latencies, latency, grant)
    if governor := pod.annotations.get(_GOVERNOR):
        missing[_GOVERNOR] = _differs(facts.governors, governor, grant)
    return missing


def _housekeeping(state: NodeState, grant: CpuSet) -> CpuSet:
    """The container's lowest core keeps taking interrupts."""
    topology = state.report.topology
    return topology.core_of.get(grant.first, grant) if topology else grant


def _differs(by_value: dict[str, CpuSet], wanted: str, grant: CpuSet) -> bool | None:
    if any(cpus & grant for value, cpus in by_value.items() if value != wanted):
        return True
    return False if grant and grant <= by_value.get(wanted, NO_CPUS) else None
