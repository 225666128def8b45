"""A process outside every pod is pinned to, or keeps running on, a CPU that was granted exclusively."""

from collections.abc import Iterator

from cpumodel.cpuset import CpuSet
from cpumodel.document import Container, Finding, Unchecked
from cpumodel.facts.host import FEW_CPUS, HostTask
from cpumodel.rules.common import grant_key, unknown_grants
from cpumodel.state import NodeState
from cpumodel.text import cpus_phrase, listed

CODE = "host-task-on-exclusive"


def check(state: NodeState) -> Iterator[Finding | Unchecked]:
    yield from unknown_grants(CODE, state)
    owners, tasks, rates = state.pinned, host_tasks(state), state.report.rates
    if not owners:
        return
    if tasks is None:
        yield Unchecked(CODE, "the host's processes are out of sight")
        return
    if rates is None or rates.running_tasks is None:
        yield Unchecked(CODE, "only pinned tasks show in one reading, not those that keep running on a CPU")
    for owner in owners:
        grant = state.owned_by(owner)
        if found := [task for task in tasks if task.cpus.meets(grant)]:
            yield _finding(owner, grant & CpuSet.union(task.cpus for task in found), found)


def host_tasks(state: NodeState) -> list[HostTask] | None:
    """A wide mask pins a task only where it leaves it nothing but granted CPUs, or nothing but reserved ones."""
    report = state.report
    if report.host is None:
        return None
    granted = CpuSet.union(owned for _, owned in state.owners)
    reserved = CpuSet.union(pool.cpus for pool in state.pools if pool.role == "reserved" and pool.cpus)
    narrow = [t for t in report.host.pinned if t.cpus <= granted or t.cpus <= reserved or _is_narrow(state, t.cpus)]
    # That a task runs where it is pinned goes without saying.
    running = [
        task
        for task in (report.rates.running_tasks if report.rates else None) or ()
        if not task.cpus <= CpuSet.union(other.cpus for other in narrow if other.pid == task.pid)
    ]
    return [*narrow, *running]


def _is_narrow(state: NodeState, mask: CpuSet) -> bool:
    """A task that is kept to a NUMA node is merely allowed on its CPUs, however few they are."""
    topology = state.report.topology
    return len(mask) <= FEW_CPUS and not any(node.cpus <= mask for node in (topology.numa if topology else ()))


def _finding(owner: Container, cpus: CpuSet, tasks: list[HostTask]) -> Finding:
    doings = [
        f"{task.command} (PID {task.pid}) {'is pinned to' if task.pinned else 'keeps running on'} {task.cpus}"
        for task in tasks
    ]
    return Finding(
        code=CODE,
        key=grant_key(owner),
        severity="info",
        title="A host task is on an exclusive CPU",
        cpus=cpus,
        subjects=[owner.subject],
        message=f"{owner.subject} was granted {cpus_phrase(cpus)} exclusively, but on the host {listed(doings)}.",
        remedy="A CPU manager keeps only containers off these CPUs. Move the task to the reserved CPUs, "
        "with CPUAffinity or AllowedCPUs in its systemd unit.",
        confirm=f"grep Cpus_allowed_list /proc/{tasks[0].pid}/task/*/status"
        if tasks[0].pinned
        else f"ps -L -o tid,psr,pcpu,comm -p {tasks[0].pid}",
    )
