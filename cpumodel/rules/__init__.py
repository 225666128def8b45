"""The rules for every CPU manager. A rule yields findings and what it could not check; silence is a pass."""

from cpumodel.rules import (
    admission_loop,
    cpuset_drift,
    exclusive_overlap,
    granted_cpu_offline,
    manager_conflict,
    node_silent,
    pool_exhausted,
    pool_fragmented,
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
)
STATE_RULES = tuple(module.check for module in _STATE_MODULES)
# The managers' own `faults` give the rest.
CODES = (
    *(module.CODE for module in (*_STATE_MODULES, node_silent)),
    *("affinity-drift", "pin-missing", "resize-stuck", "baseline-lost", "profile-invalid", "profile-drift"),
    *("claim-invalid", "cmk-lock-stuck", "manager-misconfigured", "stale-assignment"),
)
