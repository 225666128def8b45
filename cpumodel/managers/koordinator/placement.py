"""Koordinator's pools, and the CPUs that it declared for each container."""

from collections.abc import Iterator

from cpumodel.containers_from_pods import container_of
from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.document import Container, Pool
from cpumodel.kinds.pods import PodObject
from cpumodel.kinds.topologies import SharedPool
from cpumodel.managers.koordinator.books import NAME, QOS_LABEL, Books, Status
from cpumodel.managers.placing import Placement, capacity_of, place, pool_with, unplaced
from cpumodel.state import NodeState, Terms

_EXCLUSIVE_POOL = "bindable"
_REMEDY = (
    "Check that koordlet runs on this node with its cpuset hook on, and that nothing else writes this cpuset. "
    "If it stays, restart koordlet or recreate the pod."
)
_USUAL = Terms(remedy=_REMEDY)


def pools_of(state: NodeState, books: Books) -> list[Pool]:
    koordlet, shared = books.koordlet, _union(books.koordlet.shared)
    is_known = books.has_pods and not any(status.error for status in books.statuses.values())
    held = CpuSet.union(status.cpus for status in books.statuses.values()) if is_known else None
    # Under the static policy the kubelet's pool already counts the free CPUs.
    is_only_manager = books.kubelet_policy != "static"
    bindable = shared | held if shared is not None and held is not None and is_only_manager else None
    bindable = bindable and bindable - (koordlet.kubelet_reserved or NO_CPUS)
    optional = (
        Pool(NAME, "reservation", "reserved", koordlet.reserved),
        Pool(NAME, "system", "reserved", koordlet.system),
        Pool(NAME, "best-effort", "shared", _union(koordlet.best_effort)),
    )
    return [
        Pool(NAME, "shared", "shared", shared),
        *(pool for pool in optional if pool.cpus),
        Pool(NAME, _EXCLUSIVE_POOL, "exclusive", bindable, capacity_of(state, bindable, held)),
    ]


def placements(state: NodeState, books: Books, pools: list[Pool]) -> Iterator[Placement]:
    only_lse = (s.cpus for uid, s in books.statuses.items() if state.pods[uid].labels.get(QOS_LABEL) == "LSE")
    closed_to_best_effort = CpuSet.union(only_lse)
    for container in state.containers:
        pod = state.pods.get(container.pod_uid)
        if not container.running or (pod is None and container.exclusive):
            yield Placement(container)
        elif pod is None:
            is_best_effort = container.qos == "BestEffort"
            yield unplaced(container, _best_effort(container, closed_to_best_effort) if is_best_effort else _USUAL)
        else:
            yield _placed(books, pools, pod, container, closed_to_best_effort)
    listed = {container.pod_uid for container in state.containers}
    for uid, status in books.statuses.items():
        if status.cpus and uid not in listed:
            pod = state.pods[uid]
            apps = (spec for spec in pod.containers if spec.kind == "app")
            yield from (_pinned(container_of(pod, spec, running=False), status) for spec in apps)


def _placed(books: Books, pools: list[Pool], pod: PodObject, container: Container, closed: CpuSet) -> Placement:
    """koordlet's own order: the first match wins."""
    status, qos_class, koordlet = books.statuses.get(pod.uid, Status()), pod.labels.get(QOS_LABEL), books.koordlet
    best_effort = _best_effort(container, closed)

    def sharing(cpus: CpuSet | None) -> Placement:
        return place(container, NAME, cpus, _USUAL, pool_with(pools, cpus)) if cpus else unplaced(container, _USUAL)

    if status.error:
        return unplaced(container, _USUAL)
    if status.cpus:
        return _pinned(container, status)
    if status.numa:
        candidates = koordlet.best_effort if qos_class == "BE" else koordlet.shared
        cpus = _union([pool for pool in candidates or () if pool.numa in status.numa])
        if qos_class != "BE":
            return sharing(cpus)
        if cpus and cpus == container.enforced:  # Only its cpuset shows that koordlet's gate BECPUManager is on.
            return place(container, NAME, cpus, best_effort, pool_with(pools, cpus))
    if qos_class == "SYSTEM" and koordlet.system:
        return sharing(koordlet.system)
    if qos_class == "LS":
        return sharing(_union(koordlet.shared))
    if qos_class == "BE" or (pod.qos or container.qos) == "BestEffort":
        # CPU suppression sets these by load, so nothing is declared.
        return place(container, NAME, None, best_effort)
    if books.kubelet_policy == "static":
        return Placement(container)
    return sharing(_union(koordlet.shared) if books.kubelet_policy == "none" else None)


def _best_effort(container: Container, closed: CpuSet) -> Terms:
    return Terms(match="ignored", may_share=(container.enforced or NO_CPUS) - closed, remedy=_REMEDY)


def _pinned(container: Container, status: Status) -> Placement:
    terms = Terms(group=container.pod_uid, remedy=_REMEDY)
    return place(container, NAME, status.cpus, terms, _EXCLUSIVE_POOL, exclusive=True)


def _union(pools: list[SharedPool] | None) -> CpuSet | None:
    return None if pools is None else CpuSet.union(pool.cpus for pool in pools)
