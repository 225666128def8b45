"""Another running container may use CPUs that were granted exclusively."""

from collections.abc import Iterator

from cpumodel.containers import pods_of_certain_containers
from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.document import Container, Finding, Unchecked, by_subject
from cpumodel.rules.common import grant_key, show_cpuset, show_grants, unknown_containers
from cpumodel.state import NodeState
from cpumodel.text import cpus_phrase, listed

CODE = "exclusive-overlap"
_MOST_PAIRS = 250_000  # Of owners and containers. Thousands that all overlap would take minutes, and gigabytes.


def check(state: NodeState) -> Iterator[Finding | Unchecked]:
    if reason := state.why_unjudged:
        yield Unchecked(CODE, reason)
        return
    yield from unknown_containers(CODE, state)
    if not (state.owners and _may_overlap(state)):
        return
    certain = pods_of_certain_containers(state.report, state.running)
    running = sorted([c for c in state.running if c.name or c.declared or c.pod_uid in certain], key=by_subject)
    reaches = [(container, _reach(state, container)) for container in running]
    contested = state.online_part(CpuSet.repeated(reach for _, reach in reaches))
    if not any(owned.meets(contested) for _, owned in state.owners):
        return
    pairs = 0
    for owner in running:
        if not (owned := state.owned_by(owner) & contested):
            continue
        if (pairs := pairs + len(reaches)) > _MOST_PAIRS:
            yield Unchecked(CODE, "too many containers overlap to name them all")
            return
        group = state.terms_of(owner).group
        intruders = [
            (other, reach & owned)
            for other, reach in reaches
            if other is not owner and reach.meets(owned) and not (group and state.terms_of(other).group == group)
        ]
        if intruders:
            cpus = CpuSet.union(cpus for _, cpus in intruders)
            contested -= cpus  # CPUs granted twice are one fault, not one for each owner.
            yield _overlap(state, owner, [other for other, _ in intruders], cpus)


def _may_overlap(state: NodeState) -> bool:
    """A quick look that clears nearly every node."""
    reaches = [container.enforced for container in state.running if container.enforced is not None]
    # What an owner's cgroup lacks is reached all the same.
    reaches += [owned if owner.enforced is None else owned - owner.enforced for owner, owned in state.owners]
    return CpuSet.repeated(reaches).meets(CpuSet.union([owned for _, owned in state.owners]))


def _reach(state: NodeState, container: Container) -> CpuSet:
    enforced = NO_CPUS if container.enforced is None else container.enforced
    if not (container.exclusive or state.terms):
        return enforced
    return state.owned_by(container) | (enforced - state.terms_of(container).may_share)


def _overlap(state: NodeState, owner: Container, others: list[Container], cpus: CpuSet) -> Finding:
    names = listed([other.subject for other in others])
    them = "it" if len(cpus) == 1 else "them"
    if all(state.owned_by(other) & cpus for other in others):
        intrusion = f"{names} {'was' if len(others) == 1 else 'were'} granted {them} too"
        remedy = "The CPU manager's own records overlap. Recreate one of the pods, so that it is granted other CPUs."
        confirm = show_grants(state, owner.manager)
    else:
        intrusion = f"{names} may also run on {them}"
        remedy = state.terms_of(others[0]).remedy or (
            f"Restart {names}, or the kubelet, which then sets every cpuset again. "
            "Just after a grant, shared containers leave by themselves within one reconcile period."
        )
        confirm = show_cpuset(others[0]) or show_grants(state, owner.manager)
    return Finding(
        code=CODE,
        key=grant_key(owner),
        severity="critical",
        title="Exclusive CPUs are shared",
        cpus=cpus,
        subjects=[owner.subject, *(other.subject for other in others)],
        message=f"{owner.subject} was granted {cpus_phrase(cpus)} exclusively, but {intrusion}.",
        remedy=remedy,
        confirm=confirm,
    )
