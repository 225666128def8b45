"""A container's cgroup allows other CPUs than its manager declared."""

from collections.abc import Iterator

from msgspec.structs import replace

from cpumodel.cpuset import CpuSet
from cpumodel.document import Container, Finding, Unchecked
from cpumodel.rules.common import grant_key, show_cpuset, unknown_containers
from cpumodel.state import NodeState, Terms
from cpumodel.text import cpus_phrase, listed

CODE = "cpuset-drift"


def check(state: NodeState) -> Iterator[Finding | Unchecked]:
    if reason := state.why_unjudged:
        yield Unchecked(CODE, reason)
        return
    yield from unknown_containers(CODE, state)
    topology = state.report.topology
    shared: dict[tuple[CpuSet, CpuSet, CpuSet], list[Container]] = {}
    maybe_offline: list[str] = []
    for container in state.running:
        declared, enforced = container.declared, container.enforced
        if declared is None or enforced is None or declared == enforced:
            continue
        if (terms := state.terms_of(container)).match == "ignored":
            continue
        if not (declared or container.exclusive):  # An empty pool cannot be applied, and is a finding of its own.
            continue
        wrong = enforced - declared if terms.match == "subset" else declared ^ enforced
        if not wrong:
            continue
        wrong = wrong & topology.online if topology else enforced - declared
        if wrong and container.exclusive:
            yield _with_remedy(_exclusive_drift(container, declared, enforced, wrong), terms)
        elif wrong:
            shared.setdefault((declared, enforced, wrong), []).append(container)
        elif topology is None:
            maybe_offline.append(container.subject)
    for sets, containers in shared.items():
        yield _with_remedy(_shared_drift(containers, *sets), state.terms_of(containers[0]))
    if maybe_offline:
        yield Unchecked(CODE, "without the topology, a missing CPU may just be offline", maybe_offline)


def _with_remedy(finding: Finding, terms: Terms) -> Finding:
    return replace(finding, remedy=terms.remedy) if terms.remedy else finding


def _shared_key(container: Container, enforced: CpuSet) -> str:
    """Lagging containers get another cpuset at each reconcile pass, so under this key lag never outlasts settling."""
    return f"{container.manager}/{container.pool}:{enforced}"


def _exclusive_drift(container: Container, declared: CpuSet, enforced: CpuSet, wrong: CpuSet) -> Finding:
    return Finding(
        code=CODE,
        key=grant_key(container),
        severity="critical",
        title="A cpuset differs from its grant",
        cpus=wrong,
        subjects=[container.subject],
        message=f"{container.subject} was granted {cpus_phrase(declared)} but its cgroup allows {enforced or 'none'}.",
        remedy="The kubelet will not repair it, because it never reads a cgroup back. "
        "Restart the container or the kubelet, and find what else writes this cpuset.",
        confirm=show_cpuset(container),
    )


def _shared_drift(containers: list[Container], declared: CpuSet, enforced: CpuSet, wrong: CpuSet) -> Finding:
    subjects = sorted(container.subject for container in containers)
    pool = containers[0].pool
    place = "" if pool is None else "the shared pool, " if pool == "default" else f"the pool {pool}, "
    their_cgroups_allow = "its cgroup allows" if len(subjects) == 1 else "their cgroups allow"
    return Finding(
        code=CODE,
        key=_shared_key(containers[0], enforced),
        severity="warning",
        title="A cpuset differs from its pool",
        cpus=wrong,
        subjects=subjects,
        message=f"{listed(subjects)} should run on {place}{cpus_phrase(declared)}, "
        f"but {their_cgroups_allow} {enforced or 'none'}.",
        remedy="Just after the pool changes this is lag, which ends within one reconcile period. Otherwise the "
        "kubelet will not repair it until the pool next changes: restart the containers or the kubelet.",
        confirm=show_cpuset(containers[0]),
    )
