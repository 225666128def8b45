"""A profile's sets as pools. One that is unknown is left out, since the kubelet's pools already cover its CPUs."""

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.document import Capacity, Pool
from cpumodel.managers.openshift.tuning import NAME, Tuning, kubelet_pool, kubelet_reserved
from cpumodel.managers.placing import kubelet_policy
from cpumodel.state import NodeState

ISOLATED_POOL = "isolated"
WORKLOAD_POOL = "workloads"


def pools_of(state: NodeState, tuning: Tuning) -> list[Pool]:
    pools = [
        Pool(NAME, "reserved", "reserved", tuning.reserved),
        _isolated(state, tuning),
        Pool(NAME, "shared", "mixed", tuning.mixed),
        Pool(NAME, "offlined", "offline", tuning.offlined),
        Pool(NAME, "ovsDpdk", "reserved", tuning.ovs_dpdk),
    ]
    if tuning.is_partitioned and tuning.management != tuning.reserved:
        pools.append(Pool(NAME, "management", "reserved", tuning.management))
    if tuning.is_partitioned:
        pools.append(Pool(NAME, WORKLOAD_POOL, "shared", workload_cpus(state)))
    return [pool for pool in pools if pool.cpus]


def workload_cpus(state: NodeState) -> CpuSet | None:
    """Where ordinary shared containers run on a partitioned node."""
    default, reserved = kubelet_pool(state, "shared"), kubelet_reserved(state)
    return default.cpus - reserved if default and default.cpus is not None and reserved else None


def _isolated(state: NodeState, tuning: Tuning) -> Pool:
    if kubelet_pool(state, "exclusive"):
        return Pool(NAME, ISOLATED_POOL, "exclusive", tuning.isolated)  # The kubelet's pool has the capacity.
    if kubelet_policy(state) == "none" or (tuning.profile and tuning.profile.uses_dra):
        return Pool(NAME, ISOLATED_POOL, "shared", tuning.isolated)
    capacity = Capacity(len(tuning.isolated or NO_CPUS), None, None, None, None)
    return Pool(NAME, ISOLATED_POOL, "exclusive", tuning.isolated, capacity)
