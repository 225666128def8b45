"""CMK's pools, and the CPUs that it declared for each container."""

from collections.abc import Iterator

from msgspec.structs import replace

from cpumodel.cpuset import CpuSet
from cpumodel.document import Capacity, Container, Manager, Pool
from cpumodel.facts.cmk import CpuList
from cpumodel.managers.cmk.books import NAME, books_of
from cpumodel.managers.cmk.tasks import Task, requested_cores, tasks_of
from cpumodel.state import ContainerKey, NodeState, Terms, key_of


def explain(state: NodeState) -> NodeState:
    books = books_of(state)
    if books is None:
        return state
    pools = list(_pools(state, books.lists))
    by_container: dict[ContainerKey, list[Task]] = {}
    for task in tasks_of(state, books):
        if task.container:
            by_container.setdefault(key_of(task.container), []).append(task)
    listed_cpus = CpuSet.union(one.cpus for one in books.lists if one.is_exclusive)
    containers, terms = [], dict(state.terms)
    for container in state.containers:
        key, usual = key_of(container), state.terms_of(container)
        tasks = by_container.get(key, []) if container.running else []
        # Every cgroup on a CMK node allows its exclusive CPUs, and its own overlaps are a matter of masks.
        may_share = usual.may_share | listed_cpus
        if any(task.lists for task in tasks):
            owned = CpuSet.union(task.exclusive_cpus for task in tasks)
            terms[key] = Terms(match="ignored", owned=owned, may_share=may_share, group=NAME)
            container = _placed(container, [one for task in tasks for one in task.lists], pools)
        else:
            terms[key] = replace(usual, may_share=may_share)
            if container.declared is None and (tasks or requested_cores(state, container)):
                container = replace(container, manager=NAME, exclusive=None)
        containers.append(container)
    policy = "configmap" if books.config else "directory" if books.lists else None
    managers = [*state.managers, Manager(NAME, policy)]
    return replace(state, managers=managers, pools=[*state.pools, *pools], containers=containers, terms=terms)


def _placed(container: Container, lists: list[CpuList], pools: list[Pool]) -> Container:
    declared = CpuSet.union(one.cpus for one in lists)
    exclusive_pool = next((one.pool for one in lists if one.is_exclusive), None)
    # A shared task gets one socket's part of its pool, and is a mere member only where that is all of it.
    whole_pool = next((pool.name for pool in pools if pool.name == lists[0].pool and pool.cpus == declared), None)
    is_exclusive = exclusive_pool is not None
    return replace(
        container, manager=NAME, pool=exclusive_pool or whole_pool, exclusive=is_exclusive, declared=declared
    )


def _pools(state: NodeState, lists: list[CpuList]) -> Iterator[Pool]:
    by_pool: dict[str, list[CpuList]] = {}
    for one in lists:
        by_pool.setdefault(one.pool, []).append(one)
    for name, members in by_pool.items():
        cpus = CpuSet.union(one.cpus for one in members)
        if members[0].is_exclusive:
            yield Pool(NAME, name, "exclusive", cpus, _capacity(members, state.online_part(cpus)))
        else:
            yield Pool(NAME, name, "reserved" if name == "infra" else "shared", cpus)


def _capacity(lists: list[CpuList], usable: CpuSet) -> Capacity:
    """A dead task still holds its core: `cmk isolate` passes over any list that has a PID."""
    held = CpuSet.union(one.cpus for one in lists if one.pids) & usable
    free = usable - held
    return Capacity(len(usable), len(held), len(free), free, sum(one.cpus <= free for one in lists))
