"""Joins the PIDs in CMK's books with processes and containers."""

from typing import NamedTuple

from cpumodel.cpuset import CpuSet
from cpumodel.document import Container
from cpumodel.facts.cmk import CmkFacts, CmkProcess, CpuList
from cpumodel.managers.cmk.books import RESOURCES, Books
from cpumodel.state import NodeState


class Task(NamedTuple):
    """`is_live` is `None` when the PID is out of sight. A `cmk isolate` that the books lack has no lists."""

    pid: int
    lists: list[CpuList]
    is_live: bool | None
    process: CmkProcess | None = None
    container: Container | None = None

    @property
    def cpus(self) -> CpuSet:
        return CpuSet.union(one.cpus for one in self.lists)

    @property
    def exclusive_cpus(self) -> CpuSet:
        return CpuSet.union(one.cpus for one in self.lists if one.is_exclusive)

    @property
    def subject(self) -> str:
        return self.container.subject if self.container else f"cmk/{self.pid}"

    @property
    def label(self) -> str:
        return f"{self.container.subject} (PID {self.pid})" if self.container else f"PID {self.pid}"


def tasks_of(state: NodeState, books: Books) -> list[Task]:
    facts = state.report.cmk or CmkFacts()
    processes = {process.pid: process for process in facts.processes}
    containers = {container.id: container for container in state.running if container.id}
    held: dict[int, list[CpuList]] = {
        p.pid: [] for p in facts.processes if p.program == "isolate" and not p.is_launcher
    }
    for one in books.lists:
        for pid in one.pids:
            held.setdefault(pid, []).append(one)
    tasks = []
    for pid, lists in sorted(held.items()):
        process = processes.get(pid)
        if process is None:
            tasks.append(Task(pid, lists, False if facts.is_complete else None))
        elif process.program == "other":
            tasks.append(Task(pid, lists, False, process))
        else:
            tasks.append(Task(pid, lists, True, process, containers.get(process.container_id or "")))
    return tasks if state.report.cmk else _dead_if_unseen(state, _joined_by_request(state, tasks))


def requested_cores(state: NodeState, container: Container) -> int:
    spec = state.spec_of(container)
    if not (spec and spec.extended_resources):
        return 0
    amounts = (spec.extended_resources.get(resource, "") for resource in RESOURCES.values())
    return sum(int(amount) for amount in amounts if amount.isdecimal() and len(amount) < 6)


def _joined_by_request(state: NodeState, tasks: list[Task]) -> list[Task]:
    """Without PIDs, a container that asked for cores and is pinned to that many is known by its mask.

    When one such container and one task are left over, they belong together.
    """
    topology = state.report.topology
    pinned = [
        c
        for c in state.running
        if topology and c.affinity and c.affinity != c.enforced and (requested := requested_cores(state, c))
        if 0 < sum(core.cpus.meets(c.affinity) for core in topology.cores) <= requested
    ]
    exclusive = [task for task in tasks if task.exclusive_cpus]
    joined: dict[int, Container] = {}
    for task in exclusive:
        matches = [c for c in pinned if c.affinity and c.affinity <= task.cpus]
        if len(matches) == 1 and sum(bool(other.cpus & task.cpus) for other in exclusive) == 1:
            joined[task.pid] = matches[0]
    tasks_left = [task for task in exclusive if task.pid not in joined]
    containers_left = [c for c in state.running if requested_cores(state, c) and c not in joined.values()]
    if len(tasks_left) == len(containers_left) == 1 and containers_left[0] in pinned:
        joined[tasks_left[0].pid] = containers_left[0]
    return [_in_container(task, joined[task.pid]) if task.pid in joined else task for task in tasks]


def _dead_if_unseen(state: NodeState, tasks: list[Task]) -> list[Task]:
    """The agent found no `cmk isolate` among the pinned processes, and no request for cores is left to be a task's."""
    is_all_in_sight = bool(state.running) and all(container.affinity for container in state.running)
    joined = [task.container for task in tasks]
    if not is_all_in_sight or any(requested_cores(state, c) and c not in joined for c in state.running):
        return tasks
    return [task._replace(is_live=False) if task.is_live is None else task for task in tasks]


def _in_container(task: Task, container: Container) -> Task:
    process = CmkProcess(task.pid, container.id, own_affinity=container.affinity, affinity=container.affinity)
    return Task(task.pid, task.lists, True, process, container)
