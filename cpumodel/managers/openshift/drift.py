"""Where a node's sets differ from those of a valid profile."""

from msgspec import Struct

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.facts.openshift import OpenShiftFacts
from cpumodel.kinds.profiles import Profile
from cpumodel.managers.openshift.requests import MIXED_RESOURCE
from cpumodel.managers.openshift.settings import kernel_isolated_for, kubelet_reserved_for, mixed_set_of
from cpumodel.managers.openshift.tuning import advertised, kubelet_reserved
from cpumodel.managers.placing import kubelet_policy
from cpumodel.state import NodeState


class Comparison(Struct, frozen=True):
    """One of the profile's sets, as one setting on the node has it. `found` is `None` where that is unknown."""

    set: str
    setting: str
    wanted: CpuSet
    found: CpuSet | None

    @property
    def wrong(self) -> CpuSet:
        return NO_CPUS if self.found is None else self.found ^ self.wanted

    @property
    def clause(self) -> str:
        return f"{self.setting} is {self.found or 'empty'} instead of {self.wanted or 'empty'}"


def compare(profile: Profile, state: NodeState) -> list[Comparison]:
    facts, topology = state.report.openshift or OpenShiftFacts(), state.report.topology
    mixed, offlined = mixed_set_of(profile), profile.offlined or NO_CPUS
    shared = Comparison("shared", "CRI-O's shared_cpuset", mixed, facts.shared)
    if facts.shared is None and advertised(state, MIXED_RESOURCE) == 0:
        shared = Comparison("shared", "the mixed set, by the Node's capacity,", mixed, NO_CPUS)
    # The kernel also lists CPUs that could be plugged in, and threads that are switched off, as offline.
    named = CpuSet.union(profile.sets.values())
    offline = (offlined - topology.online) | (topology.offline & named) if topology else None
    return [
        Comparison("reserved", "CRI-O's infra_ctr_cpuset", profile.reserved or NO_CPUS, facts.reserved),
        *([] if profile.uses_dra else [_of_kubelet(profile, state, shared.found)]),
        shared,
        Comparison("isolated", "the kernel's isolcpus", kernel_isolated_for(profile), facts.isolated),
        Comparison("offlined", "the set of offline CPUs", offlined, offline),
    ]


def _of_kubelet(profile: Profile, state: NodeState, mixed_on_node: CpuSet | None) -> Comparison:
    found = kubelet_reserved(state)
    if found is None and kubelet_policy(state) == "none":
        found = NO_CPUS
    # With the feature gate off, the kubelet rightly lacks the shared set, and that set's own comparison says so.
    is_gate_off = mixed_on_node == NO_CPUS and found == kubelet_reserved_for(profile, NO_CPUS)
    wanted = kubelet_reserved_for(profile, NO_CPUS if is_gate_off else mixed_set_of(profile))
    return Comparison("reserved", "the kubelet's reservedSystemCPUs", wanted, found)
