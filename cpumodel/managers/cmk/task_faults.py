"""Faults that show when CMK's books are compared with its processes."""

from collections.abc import Iterator

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.document import Finding, Unchecked
from cpumodel.managers.cmk import notes
from cpumodel.managers.cmk.books import NAME, Books
from cpumodel.managers.cmk.tasks import Task, tasks_of
from cpumodel.state import NodeState
from cpumodel.text import cpus_phrase, listed

_DRIFT, _OVERLAP, _STALE = "affinity-drift", "exclusive-overlap", "stale-assignment"
_TWO_RECONCILE_PASSES_SECONDS = 120


def check(state: NodeState, books: Books) -> Iterator[Finding | Unchecked]:
    tasks = tasks_of(state, books)
    if state.report.pods is None or any(task.is_live is None for task in tasks):
        for code in (_DRIFT, _OVERLAP, _STALE, notes.CODE, "granted-cpu-offline"):
            yield Unchecked(code, "the processes of some CMK tasks are out of sight")
    yield from (_stale(books, task) for task in tasks if task.is_live is False)
    live = [task for task in tasks if task.is_live]
    reaches = []
    for task in live:
        strayed = _strayed(state, books, task)
        reaches.append((task, task.cpus | (strayed or NO_CPUS)))
        if strayed is None:
            reason = "the masks, flags or lists of a CMK task are unknown"
            yield from (Unchecked(code, reason, [task.subject]) for code in (_DRIFT, _OVERLAP, notes.CODE))
        elif strayed:
            yield _drift(state, task, strayed) if task.lists else _unlisted(books, task, strayed)
        yield from _check_cgroup(state, task)
    yield from _overlaps(books, reaches)
    yield from _check_isolation(state, CpuSet.union(task.exclusive_cpus for task in live))


def _strayed(state: NodeState, books: Books, task: Task) -> CpuSet | None:
    """The CPUs outside its lists that a task may run on, or `None` if that cannot be told."""
    process = task.process
    if process is None or process.affinity is None or process.own_affinity is None:
        return None
    if process.no_affinity:
        return NO_CPUS
    own = state.online_part(process.own_affinity)
    strayed = state.online_part(process.affinity) - task.cpus - _moving_to(books, task.pid)
    if task.lists:
        # Without its command line, an unpinned process may have been told --no-affinity, or be no task at all.
        return None if process.program is None and not (own <= task.cpus or _is_pinned(state, task, own)) else strayed
    if not _is_pinned(state, task, own):  # It is waiting for the lock.
        return NO_CPUS
    # A `tasks` file is empty while CMK rewrites it.
    is_rewritten = books.config is None and own <= CpuSet.union(one.cpus for one in books.lists if not one.pids)
    return None if is_rewritten else strayed


def _is_pinned(state: NodeState, task: Task, mask: CpuSet) -> bool:
    topology = state.report.topology
    allowed = (task.container.enforced if task.container else None) or (topology.online if topology else None)
    if allowed is None:
        return False
    # With isolcpus, a process may start out with all the other CPUs.
    housekeeping = allowed - (topology.isolated or NO_CPUS) if topology else allowed
    return not (housekeeping or allowed) <= mask


def _moving_to(books: Books, pid: int) -> CpuSet:
    """A reconfigure moves the masks first, and writes the books as it releases the lock."""
    if not (books.config and books.config.owner and books.reconfigure):
        return NO_CPUS
    return CpuSet.union(move.cpus for move in books.reconfigure.moves or () if move.pid == pid)


def _show_masks(task: Task) -> str:
    return f"for p in {task.pid} $(pgrep -P {task.pid}); do grep Cpus_allowed_list /proc/$p/task/*/status; done"


def _drift(state: NodeState, task: Task, strayed: CpuSet) -> Finding:
    mask = state.online_part(task.process.affinity or NO_CPUS) if task.process else NO_CPUS
    assigned = task.process.assigned if task.process else None
    if assigned is None:
        cause = (
            "A reconfigure can move the books without the process; "
            "otherwise the workload sets its own masks, and needs --no-affinity."
        )
    elif assigned == task.cpus:
        cause = "Its lists are those of its start, so the workload sets its own masks, and needs --no-affinity."
    else:
        cause = f"It started with CMK_CPUS_ASSIGNED={assigned}, so a reconfigure moved the books without the process."
    return Finding(
        code=_DRIFT,
        key=f"cmk/{task.pid}",
        severity="critical",
        title="A task may run outside its CPUs",
        cpus=strayed,
        subjects=[task.subject],
        message=f"CMK assigns {cpus_phrase(task.cpus)} to {task.label}, but its threads may run on {mask}.",
        remedy=f"CMK will not repair it, because it never reads a mask back. Restart the pod. {cause}",
        confirm=_show_masks(task),
    )


def _unlisted(books: Books, task: Task, mask: CpuSet) -> Finding:
    return notes.note(
        f"unlisted/{task.pid}",
        "CMK has forgotten a task",
        f"{task.label} is pinned to {cpus_phrase(mask)} by cmk isolate but is in none of CMK's lists, "
        "so its CPUs can be handed out again.",
        "Restart the pod. Running cmk init again erases the tasks.",
        books.show,
        mask,
        task.subject,
    )


def _stale(books: Books, task: Task) -> Finding:
    if task.process:
        what, remedy = "is now another program", "cmk reconcile takes it for the task. Remove the PID from the list."
    else:
        what = "is no longer a running cmk isolate"
        remedy = (
            "Check that cmk reconcile runs on this node and is not waiting for the lock. "
            "If another program has that PID now, remove it from the list."
        )
    return Finding(
        code=_STALE,
        key=f"cmk/{task.pid}",
        severity="info",
        title="CMK lists a task that has ended",
        cpus=task.cpus,
        subjects=[task.subject],
        message=f"CMK's pool {task.lists[0].pool} lists PID {task.pid} on {cpus_phrase(task.cpus)}, but it {what}.",
        remedy=remedy,
        confirm=f"ps -o pid,args -p {task.pid}; {books.show}",
        settle_seconds=_TWO_RECONCILE_PASSES_SECONDS,
    )


def _check_cgroup(state: NodeState, task: Task) -> Iterator[Finding | Unchecked]:
    if task.container is None:
        return
    enforced = task.container.enforced
    if enforced is None or state.report.topology is None:
        yield Unchecked(notes.CODE, "the cpuset of a CMK task is unknown", [task.subject])
    elif lacking := state.online_part(task.cpus) - enforced:
        yield notes.note(
            f"cpuset/{task.pid}",
            "A cpuset keeps a task from its CPUs",
            f"CMK assigns {cpus_phrase(task.cpus)} to {task.label}, but its cgroup allows {enforced or 'none'}.",
            "Another CPU manager writes this cpuset, and the kernel confines masks to it. Keep only one of them.",
            _show_masks(task),
            lacking,
            task.subject,
        )


def _overlaps(books: Books, reaches: list[tuple[Task, CpuSet]]) -> Iterator[Finding]:
    contested = CpuSet.repeated(reach for _, reach in reaches)
    for owner, _ in reaches:
        if not (owned := owner.exclusive_cpus & contested):
            continue
        others = [(task, reach & owned) for task, reach in reaches if task is not owner and reach & owned]
        cpus = CpuSet.union(cpus for _, cpus in others)
        contested -= cpus  # CPUs assigned twice are one fault, not one for each owner.
        is_in_books = all(task.cpus & cpus for task, _ in others)
        names = listed([task.label for task, _ in others])
        intrusion = f"also lists {names} there" if is_in_books else f"{names} may also run there"
        yield Finding(
            code=_OVERLAP,
            key=f"cmk/{owner.pid}",
            severity="critical",
            title="Exclusive CPUs are shared",
            cpus=cpus,
            subjects=list(dict.fromkeys([owner.subject, *(task.subject for task, _ in others)])),
            message=f"CMK assigns {cpus_phrase(cpus)} exclusively to {owner.label}, but {intrusion}.",
            remedy=f"Check that CMK's lists do not overlap, then restart {names}.",
            confirm=books.show if is_in_books else _show_masks(others[0][0]),
        )


def _check_isolation(state: NodeState, held: CpuSet) -> Iterator[Finding | Unchecked]:
    topology = state.report.topology
    if topology is None or topology.isolated is None:
        if held:
            yield Unchecked(notes.CODE, "the isolated CPUs are unknown", [NAME])
        return
    reach = CpuSet.union(c.affinity or NO_CPUS for c in state.running if c.manager != NAME)
    if exposed := (held & reach) - topology.isolated:
        yield notes.note(
            "not-isolated",
            "Nothing keeps other containers off CMK's cores",
            f"CMK assigns {cpus_phrase(exposed)} exclusively, but without isolcpus other containers may run there.",
            "Add these CPUs to the kernel's isolcpus, or start every container on the node through cmk isolate.",
            "cat /sys/devices/system/cpu/isolated",
            exposed,
        )
