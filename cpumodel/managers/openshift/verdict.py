"""The answer of `coreatlas check`."""

from collections.abc import Sequence

from msgspec import Struct

from cpumodel.cpuset import NO_CPUS
from cpumodel.kinds.nodes import NodeObject
from cpumodel.kinds.profiles import Profile
from cpumodel.managers.openshift.drift import compare
from cpumodel.managers.openshift.settings import mixed_set_of, settings_of
from cpumodel.managers.openshift.tuning import tuning_of
from cpumodel.managers.openshift.validation import Problem, cautions_of, needs_partitioning, problems_of
from cpumodel.state import NodeState


class Verdict(Struct, frozen=True, kw_only=True):
    """`settings` is by component, and empty for an invalid profile. `differences` is `None` without a node."""

    name: str
    valid: bool
    errors: list[Problem]
    warnings: list[Problem] = []
    settings: dict[str, dict[str, str]] = {}
    differences: list[Problem] | None = None
    unchecked: list[str] = []


def judge(profile: Profile, others: Sequence[Profile], nodes: Sequence[NodeObject], state: NodeState | None) -> Verdict:
    tuning, topology = (tuning_of(state), state.report.topology) if state else (None, None)
    facts = state.report.openshift if state else None
    is_partitioned = tuning.is_partitioned if tuning else facts.is_partitioned if facts else None
    if errors := problems_of(profile, others, nodes, is_partitioned):
        return Verdict(name=profile.name, valid=False, errors=errors)
    warnings = list(cautions_of(profile, topology))
    if nodes and not any(profile.selects(node.labels) for node in nodes):
        warnings.append(Problem("selects-nothing", "its nodeSelector matches none of the given nodes"))
    settings: dict[str, dict[str, str]] = {}
    for setting in settings_of(profile, topology.online | (profile.offlined or NO_CPUS) if topology else None):
        settings.setdefault(setting.component, {})[setting.name] = setting.value
    comparisons = compare(profile, state) if state else []
    gaps = {
        "whether the machine has these CPUs, and which are siblings": topology is None,
        "whether the feature gate MixedCPUsAllocation is on": mixed_set_of(profile) and not (tuning and tuning.mixed),
        "whether the cluster is partitioned, as ovsDpdk needs": needs_partitioning(profile) and is_partitioned is None,
        **{f"{c.setting} on the node": c.found is None for c in comparisons},
    }
    return Verdict(
        name=profile.name,
        valid=True,
        errors=[],
        warnings=warnings,
        settings=settings,
        differences=[Problem(c.set, c.clause, c.wrong) for c in comparisons if c.wrong] if state else None,
        unchecked=[gap for gap, is_open in gaps.items() if is_open],
    )
