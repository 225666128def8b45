"""One module per finding. A rule yields findings and says what it could not check; silence is a pass."""

from cpumodel.rules import cpuset_drift, exclusive_overlap, pool_exhausted, source_unreadable

STATE_RULES = (exclusive_overlap.check, cpuset_drift.check, pool_exhausted.check, source_unreadable.check)
