"""A profile that is invalid, that the node has not taken, or that does not suit it."""

import shlex
from collections.abc import Iterator

from cpumodel.cpuset import CpuSet
from cpumodel.document import Finding, Unchecked
from cpumodel.kinds.profiles import Profile
from cpumodel.managers.openshift.drift import compare
from cpumodel.managers.openshift.notes import note
from cpumodel.managers.openshift.selection import is_rolling_out, profiles_of
from cpumodel.managers.openshift.tuning import NAME, Tuning
from cpumodel.managers.openshift.validation import Problem, misfits_of, needs_partitioning, problems_of
from cpumodel.state import NodeState
from cpumodel.text import listed

INVALID = "profile-invalid"
DRIFT = "profile-drift"
_MOST_CLAUSES = 5


def profile_faults(state: NodeState, tuning: Tuning | None) -> Iterator[Finding | Unchecked]:
    everyone, selecting = state.objects.profiles or [], profiles_of(state)
    is_partitioned = tuning.is_partitioned if tuning else None
    # A profile without a selector belongs to no node, and would otherwise never be reported.
    concerned = [p for p in everyone if selecting is None or p in selecting or not p.node_selector]
    problems = {profile.name: problems_of(profile, everyone, (), is_partitioned) for profile in concerned}
    for profile in concerned:
        if problems[profile.name]:
            yield _invalid(profile, problems[profile.name])
        elif needs_partitioning(profile) and is_partitioned is None:
            yield Unchecked(INVALID, "it is not known whether the node is partitioned", [_subject(profile)])
    if selecting is None:
        yield Unchecked(DRIFT, "it needs the Node's labels to find its profile")
    elif any(problems[profile.name] for profile in selecting):
        yield Unchecked(DRIFT, "the node's profile is invalid")
    elif len(selecting) > 1:
        yield Unchecked(DRIFT, "several profiles select the node")
        yield _several(state, selecting)
    elif selecting:
        yield from _drift(state, selecting[0])
        yield from _misfits(state, selecting[0])


def _subject(profile: Profile) -> str:
    return f"PerformanceProfile/{profile.name}"


def _show(profile: Profile) -> str:
    return f"kubectl get performanceprofile {shlex.quote(profile.name)} -o yaml"


def _invalid(profile: Profile, problems: list[Problem]) -> Finding:
    clauses = "; ".join(problem.message for problem in problems[:_MOST_CLAUSES])
    more = f"; and {len(problems) - _MOST_CLAUSES} more" if len(problems) > _MOST_CLAUSES else ""
    return Finding(
        code=INVALID,
        key=f"{NAME}/{profile.name}",
        severity="warning",
        title="A PerformanceProfile is invalid",
        cpus=CpuSet.union(problem.cpus for problem in problems),
        subjects=[_subject(profile)],
        message=f"The profile {profile.name} is invalid: {clauses}{more}.",
        remedy="Correct the profile, and try it with `coreatlas check` before applying it.",
        confirm=_show(profile),
    )


def _drift(state: NodeState, profile: Profile) -> Iterator[Finding | Unchecked]:
    comparisons = compare(profile, state)
    if unknown := sorted({f"{NAME}/{c.set}" for c in comparisons if c.found is None}):
        yield Unchecked(DRIFT, "the node's own settings for some of the profile's sets are unknown", unknown)
    if not (wrong := [comparison for comparison in comparisons if comparison.wrong]):
        return
    if is_rolling_out(profile, state.objects.node):
        yield Unchecked(DRIFT, f"the profile {profile.name} is being rolled out")
        return
    remedy = "Check that the node's MachineConfigPool is neither paused nor degraded, and that the node has rebooted."
    if profile.is_paused:
        remedy = "The profile is paused. Remove its pause-reconcile annotation; the node then reboots to take it."
    elif all(comparison.set == "shared" and not comparison.found for comparison in wrong):
        remedy = f"Mixed CPUs needs the cluster's feature gate MixedCPUsAllocation: check that it is on. {remedy}"
    yield Finding(
        code=DRIFT,
        key=f"{NAME}/{profile.name}",
        severity="warning",
        title="The node differs from its profile",
        cpus=CpuSet.union(comparison.wrong for comparison in wrong),
        subjects=sorted({f"{NAME}/{comparison.set}" for comparison in wrong}),
        message=f"The node differs from the profile {profile.name}: {'; '.join(c.clause for c in wrong)}.",
        remedy=remedy,
        confirm="kubectl get machineconfigpools",
    )


def _several(state: NodeState, profiles: list[Profile]) -> Finding:
    return note(
        "several-profiles",
        "Several profiles select the node",
        [*map(_subject, profiles), NAME],
        f"The profiles {listed([profile.name for profile in profiles])} select this node, which can follow only one.",
        "Change the node's labels or a profile's nodeSelector, so that one profile is left.",
        f"kubectl get node {shlex.quote(state.name)} --show-labels",
    )


def _misfits(state: NodeState, profile: Profile) -> Iterator[Finding]:
    for problem in misfits_of(profile, state.report.topology) if state.report.topology else ():
        yield note(
            f"{problem.rule}/{profile.name}",
            "A profile does not suit the machine",
            [_subject(profile), NAME],
            f"The profile {profile.name} is valid, but {problem.message}.",
            "Write its sets from this machine's CPUs, in whole cores.",
            "lscpu --all --extended=CPU,CORE,SOCKET,ONLINE",
            problem.cpus,
        )
