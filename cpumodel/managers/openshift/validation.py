"""The rules by which the Node Tuning Operator refuses a profile, and the slips that it lets through."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from msgspec import Struct, field

from cpumodel.cpuset import CpuSet
from cpumodel.kinds.nodes import NodeObject
from cpumodel.kinds.profiles import Profile
from cpumodel.text import cpus_phrase, excerpt, listed
from cpumodel.topology import Topology


class Problem(Struct, frozen=True):
    """`message` is a clause, with no full stop."""

    rule: str
    message: str
    cpus: CpuSet = field(default_factory=CpuSet)


def problems_of(
    profile: Profile,
    others: Sequence[Profile] = (),
    nodes: Sequence[NodeObject] = (),
    is_partitioned: bool | None = None,
) -> list[Problem]:
    """A rule whose input is not given passes."""
    return [
        *(Problem("malformed", message) for message in dict.fromkeys(profile.malformed.values())),
        *_of_sets(profile),
        *_of_selectors(profile),
        *_of_hints(profile),
        *_in_cluster(profile, others, nodes, is_partitioned),
    ]


def needs_partitioning(profile: Profile) -> bool:
    return bool(profile.ovs_dpdk) and profile.kubelet_options.get("strict-cpu-reservation") != "true"


def misfits_of(profile: Profile, topology: Topology) -> Iterator[Problem]:
    """What validation accepts, but does not suit this machine."""
    sets = profile.sets
    # Where the kernel does not list an offlined CPU, it looks as if it were not there.
    absent = CpuSet.union(cpus for name, cpus in sets.items() if name != "offlined") - topology.online
    if lacking := absent - topology.offline:
        yield Problem("unknown-cpus", f"it names {cpus_phrase(lacking)}, which the node does not have", lacking)
    in_use = [cpus for name, cpus in sets.items() if name != "offlined"]
    if split := CpuSet.union(c.cpus for c in topology.cores if sum(bool(c.cpus & cpus) for cpus in in_use) > 1):
        yield Problem("split-cores", f"it puts the threads of one core in different sets, on CPUs {split}", split)


def cautions_of(profile: Profile, topology: Topology | None) -> Iterator[Problem]:
    """All that is worth a word before a valid profile is applied."""
    if profile.shared and not profile.mixed_cpus:
        message = f"shared ({profile.shared}) has no effect without workloadHints.mixedCpus, and may be granted to pods"
        yield Problem("shared-unused", message, profile.shared)
    if topology:
        yield from misfits_of(profile, topology)
        if rest := topology.online - CpuSet.union(profile.sets.values()):
            yield Problem("uncovered-cpus", f"no set holds {cpus_phrase(rest)}, which pods may be granted", rest)


def _is_malformed(profile: Profile, path: str) -> bool:
    return f"spec.{path}" in profile.malformed


def _of_sets(profile: Profile) -> Iterator[Problem]:
    for name in ("reserved", "isolated"):
        if name not in profile.sets and not _is_malformed(profile, f"cpu.{name}"):
            yield Problem("required-set", f"spec.cpu.{name} is missing or empty")
    for (name, cpus), (other_name, other) in combinations(profile.sets.items(), 2):
        if both := cpus & other:
            message = f"{name} ({cpus}) and {other_name} ({other}) overlap on {cpus_phrase(both)}"
            yield Problem("overlap", message, both)
    if profile.mixed_cpus and not profile.shared and not _is_malformed(profile, "cpu.shared"):
        yield Problem("mixed-without-shared", "workloadHints.mixedCpus is true but spec.cpu.shared is missing or empty")


def _of_selectors(profile: Profile) -> Iterator[Problem]:
    if not profile.node_selector and not _is_malformed(profile, "nodeSelector"):
        yield Problem("selector", "spec.nodeSelector is missing or empty")
    selectors = {
        "nodeSelector": profile.node_selector,
        "machineConfigLabel": profile.machine_config_label,
        "machineConfigPoolSelector": profile.machine_config_pool_selector,
    }
    for name, selector in selectors.items():
        if selector and len(selector) > 1:
            yield Problem("selector", f"spec.{name} has {len(selector)} entries, and may have only one")
    # The operator derives whichever of the two is not given from the role in the key.
    if not (profile.machine_config_label and profile.machine_config_pool_selector):
        for key in list(profile.node_selector or ())[:1]:
            if key.count("/") != 1 or not all(key.split("/")):
                yield Problem("selector", f"the key {excerpt(key)} of spec.nodeSelector is not of the form domain/role")


def _of_hints(profile: Profile) -> Iterator[Problem]:
    if profile.high_power_consumption and profile.per_pod_power_management:
        yield Problem("hints", "workloadHints.highPowerConsumption and perPodPowerManagement are both true")
    if profile.real_time_kernel and not profile.real_time:
        yield Problem("hints", "the real-time kernel is enabled but workloadHints.realTime is false")
    if profile.uses_dra and profile.mixed_cpus:
        yield Problem("hints", "mixed CPUs does not go with the dra-resource-management annotation")


def _in_cluster(
    profile: Profile, others: Sequence[Profile], nodes: Sequence[NodeObject], is_partitioned: bool | None
) -> Iterator[Problem]:
    twins = [
        other.name for other in others if other.name != profile.name and other.node_selector == profile.node_selector
    ]
    if twins and profile.node_selector:
        yield Problem("duplicate-selector", f"its nodeSelector is also that of {listed(sorted(twins))}")
    selected = [node for node in nodes if profile.selects(node.labels)]
    traits: dict[str, set[object]] = {
        "architecture": {node.labels.get("kubernetes.io/arch") for node in selected},
        "CPU capacity": {node.capacity_millicores and f"{node.capacity_millicores / 1000:g}" for node in selected},
    }
    for trait, values in traits.items():
        if len(known := sorted(str(value) for value in values if value)) > 1:
            yield Problem("unlike-nodes", f"the nodes that it selects differ in {trait}: {listed(known)}")
    if needs_partitioning(profile) and is_partitioned is False:
        yield Problem("ovs-dpdk", "spec.cpu.ovsDpdk needs workload partitioning or the option strict-cpu-reservation")
