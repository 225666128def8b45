"""One module per finding. A rule yields findings and says what it could not check; silence is a pass."""

from cpumodel.rules import cpuset_drift, exclusive_overlap, node_silent, pool_exhausted, source_unreadable

_STATE_MODULES = (exclusive_overlap, cpuset_drift, pool_exhausted, source_unreadable)
STATE_RULES = tuple(module.check for module in _STATE_MODULES)
CODES = tuple(module.CODE for module in (*_STATE_MODULES, node_silent))
