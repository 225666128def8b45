"""The CPUs that the static policy declared for each container."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from cpumodel.containers import describe, pods_of_certain_containers
from cpumodel.cpuset import CpuSet
from cpumodel.document import Container
from cpumodel.managers.kubelet.books import EXCLUSIVE_POOL, NAME, SHARED_POOL, Books
from cpumodel.state import NodeState, Terms, key_of

# Without the pod's object, an ephemeral container can be told only by the name that `kubectl debug` gives it.
_EPHEMERAL_NAME = re.compile(r"debugger-[a-z0-9]{5}")


def placed(state: NodeState, books: Books) -> NodeState:
    by_pod: dict[str, list[Container]] = {uid: [] for uid in books.grants}
    for container in state.containers:
        by_pod.setdefault(container.pod_uid, []).append(container)
    certain = pods_of_certain_containers(state.report, state.containers)
    memory = state.report.memory_nodes or {}
    containers, terms = [], dict(state.terms)
    for uid, running in by_pod.items():
        for container in _of_pod(state, books, uid, running, uid in certain):
            if uid in memory:
                container = replace(container, memory_nodes=memory[uid].get(container.name or ""))
            containers.append(container)
            if container.manager and container.pool is None:  # The pod's own slice, which other pods must keep off.
                terms[key_of(container)] = Terms(owned=container.declared, group=uid)
            elif not container.exclusive and _is_ephemeral(state, container):  # It keeps the pool of its start.
                terms[key_of(container)] = Terms(match="ignored")
    return replace(state, containers=containers, terms=terms)


def _of_pod(
    state: NodeState, books: Books, uid: str, running: list[Container], is_certain: bool
) -> Iterator[Container]:
    grants = books.grants.get(uid, {})
    if grants:
        running = [_named_by_grant(container, grants, running) for container in running]
    for container in running:
        if container.name in grants:
            yield _granted(state, books, container, container.name)
        elif (
            container.name
            or (books.default_cpus and container.enforced == books.default_cpus)
            or (is_certain and not grants)
        ):
            yield replace(container, manager=NAME, pool=SHARED_POOL, exclusive=False, declared=books.default_cpus)
        else:
            yield container
    if not grants:
        return
    is_all_known = (state.report.pods is not None or uid in state.pods) and all(c.name for c in running)
    for name in sorted(grants.keys() - {container.name for container in running}):
        idle = describe(state.report, uid, "Guaranteed", name)
        yield _granted(state, books, replace(idle, running=False if is_all_known else None), name)


def _named_by_grant(container: Container, grants: dict[str, CpuSet], siblings: list[Container]) -> Container:
    """Without logs, a container is known by being the only match for one of its pod's grants."""
    if container.name:
        return container
    taken = {sibling.name for sibling in siblings}
    names = [name for name, cpus in grants.items() if cpus == container.enforced and name not in taken]
    if len(names) != 1 or sum(sibling.enforced == container.enforced for sibling in siblings) != 1:
        return container
    return replace(container, name=names[0], subject=f"{container.subject.rpartition('/')[0]}/{names[0]}")


def _granted(state: NodeState, books: Books, container: Container, name: str) -> Container:
    uid = container.pod_uid
    cpus, baseline = books.grants[uid][name], books.baselines.get(uid, {}).get(name)
    is_exclusive = True
    if uid in books.divided:
        spec, pod = state.spec_of(container), state.pods.get(uid)
        if spec and pod and pod.has_pod_resources:
            is_exclusive = spec.qos_gap is None and (spec.asked_millicores or 1) % 1000 == 0
        else:
            is_exclusive = list(books.grants[uid].values()).count(cpus) == 1
    pool = EXCLUSIVE_POOL if is_exclusive else None
    return replace(container, manager=NAME, pool=pool, exclusive=is_exclusive, declared=cpus, baseline=baseline)


def _is_ephemeral(state: NodeState, container: Container) -> bool:
    spec = state.spec_of(container)
    return spec.kind == "ephemeral" if spec else bool(_EPHEMERAL_NAME.fullmatch(container.name or ""))
