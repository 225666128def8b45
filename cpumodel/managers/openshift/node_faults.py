"""Faults that the node's own files show."""

import shlex
from collections.abc import Iterator

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.document import Container, Finding, Unchecked
from cpumodel.managers.openshift.notes import CODE, note
from cpumodel.managers.openshift.placement import tuned_cgroup
from cpumodel.managers.openshift.tuning import NAME, Tuning, kubelet_reserved
from cpumodel.rules.common import grant_key
from cpumodel.state import NodeState
from cpumodel.text import counted, cpus_phrase, listed

_VARIABLES = f"{NAME}/variables"  # A subject of their own, so that no other finding waits for them.


def node_faults(state: NodeState, tuning: Tuning) -> Iterator[Finding | Unchecked]:
    pinned = [container for container in state.running if container.exclusive]
    yield from _mixed_set_not_reserved(state)
    yield from _outside_isolated(state, tuning, pinned)
    yield from _over_limit(tuning, [container for container in pinned if container.manager == NAME])
    for container in pinned:
        yield from _of_cgroups(state, container)
        yield from _of_variables(state, tuning, container)


def _mixed_set_not_reserved(state: NodeState) -> Iterator[Finding]:
    facts, reserved = state.report.openshift, kubelet_reserved(state)
    if facts and facts.shared and reserved and (loose := facts.shared - reserved):
        yield note(
            "mixed-not-reserved",
            "The mixed set is not reserved",
            [f"{NAME}/shared"],
            f"CRI-O's shared_cpuset is {facts.shared} but the kubelet reserves {reserved}, "
            f"so it may grant {cpus_phrase(loose)} exclusively.",
            "Let the PerformanceProfile set both, and remove any other KubeletConfig or CRI-O drop-in that does.",
            "grep -r -e shared_cpuset -e reservedSystemCPUs /etc/crio/crio.conf.d /etc/kubernetes/kubelet.conf",
            loose,
        )


def _outside_isolated(state: NodeState, tuning: Tuning, pinned: list[Container]) -> Iterator[Finding]:
    if not tuning.isolated:
        return
    strays = {c.subject: cpus for c in pinned if (cpus := state.owned_by(c) - tuning.isolated)}
    if strays:
        cpus = CpuSet.union(strays.values())
        yield note(
            "outside-isolated",
            "Exclusive CPUs are not isolated",
            sorted(strays),
            f"{listed(sorted(strays))} {'holds' if len(strays) == 1 else 'hold'} {cpus_phrase(cpus)}, "
            f"outside the isolated set {tuning.isolated}.",
            "The kubelet grants any CPU that is not reserved. Make the profile's sets cover the machine, "
            "and set cpu.shared only while mixed CPUs is active.",
            "grep -o 'isolcpus=[^ ]*' /proc/cmdline",
            cpus,
        )


def _over_limit(tuning: Tuning, mixed: list[Container]) -> Iterator[Finding]:
    limit = tuning.containers_limit
    if limit is not None and len(mixed) > limit:
        yield note(
            "containers-limit",
            "Too many containers use the mixed set",
            sorted(container.subject for container in mixed),
            f"The mixed set {tuning.mixed} is used by {counted(len(mixed), 'container')}, over the limit of {limit}.",
            "The scheduler counts only containers that request workload.openshift.io/enable-shared-cpus. "
            "Move some of the pods, and look for any that set the cpu-shared.crio.io annotation themselves.",
            "cat /etc/kubernetes/openshift-workload-mixed-cpus",
            tuning.mixed or NO_CPUS,
        )


def _of_cgroups(state: NodeState, container: Container) -> Iterator[Finding]:
    tuned, grant = tuned_cgroup(state, container), state.owned_by(container)
    folder = shlex.quote(container.cgroup or "")
    if tuned.child_cpus and tuned.child_cpus != grant:
        yield note(
            f"stale-child/{grant_key(container)}",
            "A container's child cgroup is stale",
            [container.subject],
            f"{container.subject} was granted {cpus_phrase(grant)} but its cgroup-child has {tuned.child_cpus}.",
            "CRI-O sets that cgroup when it starts the container. Recreate the pod.",
            f"cat {folder}/cgroup-child/cpuset.cpus",
            tuned.child_cpus ^ grant,
        )
    if tuned.invalid_partition:
        yield note(
            f"invalid-partition/{grant_key(container)}",
            "The kernel refused a CPU partition",
            [container.subject],
            f"The partition of {container.subject} is '{tuned.invalid_partition}', "
            f"so the scheduler still balances {cpus_phrase(grant)}.",
            "Find the other cgroup that claims these CPUs, then recreate the pod.",
            f"grep -r --include=cpuset.cpus.partition . {folder}",
            grant,
        )


def _of_variables(state: NodeState, tuning: Tuning, container: Container) -> Iterator[Finding | Unchecked]:
    """The workload pins its threads by them, and they are never updated."""
    tuned = tuned_cgroup(state, container)
    if tuned.lacks_variables and container.manager == NAME:
        yield Unchecked(
            CODE, "a container's OPENSHIFT_SHARED_CPUS is out of sight; it takes CAP_SYS_PTRACE", [_VARIABLES]
        )
    compared = (
        ("OPENSHIFT_SHARED_CPUS", tuned.told_shared, "the mixed set", tuning.mixed),
        ("OPENSHIFT_ISOLATED_CPUS", tuned.told_exclusive, "its grant", state.owned_by(container)),
    )
    for variable, told, what, cpus in compared:
        if told is not None and cpus is None:
            yield Unchecked(CODE, f"{what} is unknown", [_VARIABLES])
        elif told is not None and cpus is not None and told != cpus:
            processes = f"$(find {shlex.quote(container.cgroup or '')} -name cgroup.procs -exec cat {{}} +)"
            yield note(
                f"stale-variable/{grant_key(container)}/{variable}",
                "A container was told other CPUs",
                [container.subject, _VARIABLES],
                f"{container.subject} has {variable}={told}, but {what} is {cpus or 'empty'}.",
                "CRI-O sets the variable when it creates the container. Recreate the pod.",
                f"for p in {processes}; do grep -z ^{variable}= /proc/$p/environ; done",
                told ^ cpus,
            )
