"""A container's threads have the mask of the host's PID 1, and so leave part of its cpuset unused."""

import shlex
from collections.abc import Iterator

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.document import Container, Finding, Unchecked
from cpumodel.rules.common import grant_key, unchecked_for
from cpumodel.state import NodeState
from cpumodel.text import cpus_phrase, listed

CODE = "affinity-inherited"


def check(state: NodeState) -> Iterator[Finding | Unchecked]:
    host, topology = state.report.host, state.report.topology
    if state.report.pods is None:
        yield Unchecked(CODE, state.why_unjudged or "the cgroups are unknown")
        return
    # CMK narrows masks on purpose, and leaves it to PID 1's to keep other containers off its CPUs.
    if state.manager("cmk"):
        return
    doubtful = [c for c in state.running if c.affinity is None or c.affinity != c.enforced]
    if host is None or topology is None:
        yield from unchecked_for(CODE, "the host's processes are out of sight", state, doubtful)
        return
    if host.init_affinity == topology.online:
        return
    unread = [c for c in doubtful if c.affinity is None or c.enforced is None]
    yield from unchecked_for(CODE, "the threads of some containers are out of sight", state, unread)
    heirs = sorted((c for c in doubtful if _has_inherited(state, c, host.init_affinity)), key=lambda c: c.subject)
    yield from (_finding(grant_key(heir), [heir], host.init_affinity) for heir in heirs if heir.exclusive)
    if shared := [heir for heir in heirs if not heir.exclusive]:
        yield _finding("shared", shared, host.init_affinity)


def _has_inherited(state: NodeState, container: Container, init: CpuSet) -> bool:
    cgroup, affinity, enforced = state.cgroup_of(container), container.affinity, container.enforced
    if not (cgroup and affinity and enforced) or cgroup.has_uneven_affinity:
        return False
    # The kernel itself keeps PID 1 off isolated CPUs, where a shared container has no business either.
    isolated = state.report.topology.isolated if state.report.topology and not container.exclusive else None
    if not enforced - affinity - (isolated or NO_CPUS):
        return False
    # The kernel cuts an inherited mask down to the cpuset. One CPU left may as well be the program's own choice.
    return affinity == init or (affinity == init & enforced and len(affinity) > 1)


def _finding(key: str, heirs: list[Container], init: CpuSet) -> Finding:
    first, subjects = heirs[0], [heir.subject for heir in heirs]
    return Finding(
        code=CODE,
        key=key,
        severity="warning",
        title="Threads inherited the host's affinity",
        cpus=CpuSet.union((heir.enforced or NO_CPUS) - (heir.affinity or NO_CPUS) for heir in heirs),
        subjects=subjects,
        message=f"Every thread of {listed(subjects)} is held to the mask of the host's PID 1, {init}: "
        f"{'it' if len(heirs) == 1 else 'the first'} runs on {cpus_phrase(first.affinity or NO_CPUS)} "
        f"although its cpuset is {first.enforced}.",
        remedy="Since Linux 6.2 a mask survives the move into a cpuset, so systemd's CPUAffinity reaches containers "
        "through the runtime. Update the runtime to one that resets the mask, or confine the host's services with "
        "AllowedCPUs on their slices instead. Then recreate the pods.",
        confirm=f"for pid in 1 $(cat {shlex.quote(first.cgroup or '')}/cgroup.procs); do taskset -acp $pid; done",
    )
