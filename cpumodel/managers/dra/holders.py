"""Which container holds which claims: by the pod's spec, else by PodResources, else by its cpuset."""

from cpumodel.containers import describe, pods_of_certain_containers
from cpumodel.containers_from_pods import container_of
from cpumodel.cpuset import CpuSet
from cpumodel.document import Container
from cpumodel.managers.dra.books import Books
from cpumodel.state import ContainerKey, NodeState, key_of

# The UIDs of each running container's claims. One that is missing here may or may not hold any.
Holders = dict[ContainerKey, list[str]]


def holders_of(state: NodeState, books: Books) -> Holders:
    holders = {key_of(c): uids for c in state.running if (uids := _recorded(state, books, c)) is not None}
    unknown = [container for container in state.running if key_of(container) not in holders]
    taken = {uid for uids in (*holders.values(), *books.listed.values()) for uid in uids}
    taken |= {uid for _, uids in named_in_specs(state, books) for uid in uids}
    loose = {uid: cpus for uid, cpus in books.prepared.items() if uid not in taken}
    for container in unknown:
        uids = [uid for uid, cpus in loose.items() if container.enforced and cpus <= container.enforced]
        is_only_match = sum(other.enforced == container.enforced for other in unknown) == 1 if uids else False
        if is_only_match and CpuSet.union(loose[uid] for uid in uids) == container.enforced:
            holders[key_of(container)] = uids
            taken.update(uids)
    is_all_taken = (books.has_files or books.has_claims) and taken >= (
        books.prepared.keys() if books.has_files else books.claims.keys()
    )
    certain = pods_of_certain_containers(state.report, unknown)
    for container in unknown:
        is_unlisted = books.listed and container.pod and container.name
        if is_unlisted or (is_all_taken and (container.name or container.pod_uid in certain)):
            holders.setdefault(key_of(container), [])
    return holders


def _recorded(state: NodeState, books: Books, container: Container) -> list[str] | None:
    pod = state.pods.get(container.pod_uid)
    spec = pod.container(container.name) if pod else None
    if spec and not spec.claims:
        return []
    if listed := books.listed.get((container.namespace, container.pod, container.name)):
        return listed
    if spec is None:
        return None
    uids = _uids(books, container.namespace, spec.claims)
    # A claim that is not among ours is another driver's, unless a CDI file hints that its object is yet to come.
    is_sure = len(uids) == len(spec.claims) or (
        books.has_claims and (bool(uids) or books.prepared.keys() <= books.claims.keys())
    )
    return uids if is_sure else None


def _uids(books: Books, namespace: str | None, names: list[str]) -> list[str]:
    found = (one for name in set(names) for one in books.by_name.get((namespace, name), ()))
    return [uid for _, uid in sorted(found)]


def named_in_specs(state: NodeState, books: Books) -> list[tuple[Container, list[str]]]:
    """Each container of an unfinished pod that asks for CPU claims, described as not running."""
    return [
        (container_of(pod, spec, running=False), uids)
        for pod in state.pods.values()
        for spec in pod.containers
        if spec.claims and not pod.is_finished and (uids := _uids(books, pod.namespace, spec.claims))
    ]


def idle_holders(state: NodeState, books: Books) -> list[tuple[Container, list[str]]]:
    """The containers that have a claim and do not run."""
    found = {key_of(container): (container, uids) for container, uids in named_in_specs(state, books)}
    with_cgroup = {pod.uid for pod in state.report.pods or () if pod.uid not in state.pods}
    pod_uids = {(pod.namespace, pod.name): uid for uid, pod in state.report.pod_names.items() if uid in with_cgroup}
    for (namespace, pod, name), uids in books.listed.items():
        pod_uid = pod_uids.get((namespace or "", pod or ""))
        if pod_uid and books.prepared.keys() >= set(uids):
            found[pod_uid, name] = describe(state.report, pod_uid, None, name), uids
    running = {key_of(container) for container in state.running}
    with_unnamed = {container.pod_uid for container in state.running if container.name is None}
    return [entry for key, entry in found.items() if key not in running and key[0] not in with_unnamed]
