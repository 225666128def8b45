"""The rules for every CPU manager. A rule yields findings and what it could not check; silence is a pass."""

from cpumodel.rules import (
    admission_loop,
    affinity_inherited,
    core_split,
    cpuset_drift,
    exclusive_overlap,
    granted_cpu_offline,
    host_task_on_exclusive,
    init_stranded,
    irq_on_exclusive,
    isolation_mismatch,
    manager_conflict,
    node_silent,
    numa_misaligned,
    pinned_throttled,
    pool_exhausted,
    pool_fragmented,
    reload_unsafe,
    restart_unsafe,
    shared_pool_empty,
    shared_pool_saturated,
    source_unreadable,
)

_STATE_MODULES = (
    exclusive_overlap,
    cpuset_drift,
    granted_cpu_offline,
    manager_conflict,
    pool_exhausted,
    pool_fragmented,
    admission_loop,
    source_unreadable,
    shared_pool_empty,
    shared_pool_saturated,
    restart_unsafe,
    reload_unsafe,
    pinned_throttled,
    affinity_inherited,
    init_stranded,
    numa_misaligned,
    core_split,
    host_task_on_exclusive,
    irq_on_exclusive,
    isolation_mismatch,
)
STATE_RULES = tuple(module.check for module in _STATE_MODULES)
# The managers' own `faults` give the rest.
CODES = (
    *(module.CODE for module in (*_STATE_MODULES, node_silent)),
    *("affinity-drift", "pin-missing", "resize-stuck", "baseline-lost", "profile-invalid", "profile-drift"),
    *("claim-invalid", "cmk-lock-stuck", "manager-misconfigured", "stale-assignment"),
)
