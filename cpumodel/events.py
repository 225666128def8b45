"""What changed on a node, in sentences."""

from collections.abc import Iterator
from typing import Literal, get_args

from msgspec import Struct
from msgspec.structs import replace

from cpumodel.containers_from_pods import with_requests
from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.document import Container, by_subject
from cpumodel.objects import ClusterObjects
from cpumodel.settling import Episode
from cpumodel.state import NodeState
from cpumodel.subjects import namespace_of, pod_of
from cpumodel.text import counted, cpus_phrase

EventKind = Literal[
    "node-joined",
    "data-stopped",
    "data-resumed",
    "topology-changed",
    "manager-changed",
    "container-stopped",
    "cpus-released",
    "cpus-granted",
    "container-started",
    "resized",
    "cpuset-changed",
    "pod-rejected",
    "node-deleted",
    "finding-opened",
    "finding-resolved",
]
EVENT_KINDS: tuple[EventKind, ...] = get_args(EventKind)
_Grants = dict[tuple[str, str | None], Container]


class Change(Struct, frozen=True):
    kind: EventKind
    message: str
    subject: str | None = None
    namespace: str | None = None
    pod: str | None = None
    cpus: CpuSet = NO_CPUS
    code: str | None = None
    gained: CpuSet | None = None
    lost: CpuSet | None = None


def changes_between(before: NodeState, after: NodeState) -> Iterator[Change]:
    """What became unknown did not change: nothing is reported from a source that one of the two lacks."""
    old, new = before.report.topology, after.report.topology
    if old and new and (moved := old.online ^ new.online):
        message = f"The online CPUs changed from {old.online} to {new.online}."
        yield Change("topology-changed", message, cpus=moved)
    policies = {manager.name: manager.policy for manager in before.managers}
    for manager in after.managers:
        if manager.policy and policies.get(manager.name) not in (None, manager.policy):
            message = f"The {manager.name}'s policy changed from {policies[manager.name]} to {manager.policy}."
            yield Change("manager-changed", message, manager.name)
    if before.grants_known and after.grants_known:
        yield from _grant_changes(
            _grants(before), _grants(after), waits_for_names=_has_source(after, "container-names")
        )
    if _has_source(before, "cgroups") and _has_source(after, "cgroups"):
        yield from _container_changes(_running(before), _running(after))


def changes_in_cluster(name: str, before: ClusterObjects, after: ClusterObjects) -> Iterator[Change]:
    if after.is_deleted and not before.is_deleted:
        yield Change("node-deleted", f"{name} was removed from the cluster.")
    if before.rejections is not None:
        for new in set(after.rejections or ()) - set(before.rejections):
            subject = f"{new.namespace}/{new.pod}"
            message = f"{subject} was rejected with {new.reason}: {new.message}"
            yield Change("pod-rejected", message, subject, new.namespace, new.pod)


def change_of(episode: Episode, was_open: bool) -> Change | None:
    """Episodes that never opened are in the findings' history, but are not events."""
    finding = episode.finding
    subject = finding.subjects[0] if finding.subjects else None
    namespace, pod = (pod_of(subject) or (namespace_of(subject), None)) if subject else (None, None)
    if episode.state == "open" and not was_open:
        return Change("finding-opened", finding.message, subject, namespace, pod, finding.cpus, finding.code)
    if episode.state == "resolved" and was_open:
        message = f"Resolved: {finding.message}"
        return Change("finding-resolved", message, subject, namespace, pod, finding.cpus, finding.code)
    return None


def _has_source(state: NodeState, name: str) -> bool:
    return any(source.name == name and source.status == "ok" for source in state.report.sources)


def _grants(state: NodeState) -> _Grants:
    return {
        (c.pod_uid, c.name): replace(with_requests(c, state.pods.get(c.pod_uid)), owned=owned)
        for c in sorted([c for c in state.containers if c.exclusive], key=by_subject)
        if (owned := state.owned_by(c))
    }


def _running(state: NodeState) -> dict[str | None, Container]:
    return {c.id: c for c in sorted(state.running, key=by_subject)}


def _about(container: Container, kind: EventKind, predicate: str, cpus: CpuSet | None) -> Change:
    message = f"{container.subject} {predicate}."
    return Change(kind, message, container.subject, container.namespace, container.pod, cpus or NO_CPUS)


def _grant_changes(before: _Grants, after: _Grants, waits_for_names: bool) -> Iterator[Change]:
    """A grant comes a moment before its pod's name, and is told once it has one."""
    for key in {**before, **after}:
        old, new = before.get(key), after.get(key)
        if old == new:
            continue
        if old and waits_for_names and not old.pod:
            old = None
        had, has = ((grant.owned if grant else None) or NO_CPUS for grant in (old, new))
        if old and new:
            is_readmitted = None not in (old.admitted, new.admitted) and old.admitted != new.admitted != len(has)
            if had and has and (had != has or is_readmitted):
                yield _resize(new, had, has)
        elif old:
            yield _about(old, "cpus-released", f"released {cpus_phrase(had)}", had)
        elif new and (new.pod or not waits_for_names):
            yield _about(new, "cpus-granted", f"was granted {cpus_phrase(has)}", has)


def _resize(container: Container, had: CpuSet, has: CpuSet) -> Change:
    moves = [f"{verb} {cpus_phrase(cpus)}" for verb, cpus in (("gained", has - had), ("lost", had - has)) if cpus]
    size = counted(len(has) if moves else container.admitted or 0, "CPU")
    predicate = f"was resized to {size} and {' and '.join(moves) or f'kept {cpus_phrase(has)}'}"
    return replace(_about(container, "resized", predicate, (had ^ has) or has), gained=has - had, lost=had - has)


def _runs_on(container: Container) -> CpuSet:
    """CMK pins by affinity, and leaves the cgroup with every CPU."""
    return (container.declared if container.manager == "cmk" else None) or container.enforced or NO_CPUS


def _container_changes(before: dict[str | None, Container], after: dict[str | None, Container]) -> Iterator[Change]:
    for key, old in before.items():
        if key not in after:
            yield _about(old, "container-stopped", "stopped", _runs_on(old))
    for key, new in after.items():
        if key not in before:
            where = f" on {cpus_phrase(_runs_on(new))}" if _runs_on(new) else ""
            yield _about(new, "container-started", f"started{where}", _runs_on(new))
            continue
        was, now = before[key].enforced, new.enforced
        if was is now:
            continue
        # Shared containers move with every grant, which has its own event.
        follows_pool = not new.exclusive and now == new.declared
        if was is not None and now is not None and was != now and not follows_pool:
            yield _about(new, "cpuset-changed", f"had its cpuset changed from {was} to {now}", was ^ now)
