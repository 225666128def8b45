"""The processes that CMK's books may name. The agent cannot see the ConfigMap, so it reports every candidate."""

import re
from collections.abc import Iterable
from functools import partial

from cpumodel.cpuset import CpuSet
from cpumodel.facts.cmk import MAX_TASKS, CmkProcess
from nodeagent.readers.affinity_call import ask_kernel
from nodeagent.readers.cmk.commands import Command, read_command
from nodeagent.readers.context import ScanContext
from nodeagent.readers.environment import read_told_cpus
from nodeagent.readers.processes import parse_allowed_cpus, read_affinity
from nodeagent.readers.source import SourceReader

_FIRST_PROCESSES = 4  # A wrapper or two, the launcher and the task.
_MAX_PROCESSES = 50_000
_ASSIGNED = "CMK_CPUS_ASSIGNED"
_PARENT = re.compile(r"^PPid:[ \t]*([0-9]{1,9})\s*$", re.MULTILINE)


def any_isolate(source: SourceReader, context: ScanContext) -> bool:
    """All that a node without CMK pays: the names of each container's first processes, and of its pinned ones."""
    by_system_call = source.root.shares_our_pids()
    candidates = (one for one in context.readings if one not in context.sandboxes and context.may_have_changed(one))
    for reading in (context.readings[one] for one in candidates):
        for position, pid in enumerate(filter(None, reading.pids)):
            is_pinned = partial(_is_pinned, source, pid, reading.enforced, by_system_call)
            command = read_command(source, pid) if position < _FIRST_PROCESSES or is_pinned() else None
            if command and (command.is_named_cmk or (command.program is None and is_pinned())):
                return True
    return False


def _is_pinned(source: SourceReader, pid: int, allowed: CpuSet | None, by_system_call: bool) -> bool:
    if allowed is None:
        return False
    mask = next(ask_kernel([pid])) if by_system_call else source.parsed(f"proc/{pid}/status", parse_allowed_cpus)
    return mask is not None and len(mask) < len(allowed)


def read_processes(source: SourceReader, context: ScanContext, listed: set[int]) -> tuple[list[CmkProcess], bool]:
    """The candidates, and whether they are surely all."""
    failures = source.failures
    groups: dict[str | None, set[int]] = {id_: set(one.pids) - {0} for id_, one in context.readings.items()}
    groups[None] = listed.difference(*groups.values())
    if sum(map(len, groups.values())) > _MAX_PROCESSES:
        source.fail("proc", f"the containers have more than the limit of {_MAX_PROCESSES} processes")
        return [], False
    by_system_call = source.root.shares_our_pids()
    processes: list[CmkProcess] = []
    sees_processes = False
    for container_id, pids in groups.items():
        commands = {pid: command for pid in pids if (command := read_command(source, pid, pid in listed))}
        sees_processes |= bool(commands)
        if container_id and not commands:  # Its cgroup says that they live, so they are unknown and not dead.
            processes += [CmkProcess(pid, container_id) for pid in pids]
        candidates = [pid for pid, command in commands.items() if command.program != "other" or pid in listed]
        children = _read_children(source, commands) if candidates else {}
        processes += [_describe(source, pid, container_id, commands, children, by_system_call) for pid in candidates]
    if len(processes) > MAX_TASKS:
        source.fail("proc", f"it has more than the limit of {MAX_TASKS} tasks")
        return [], False
    has_all_pids = all(all(one.pids) and (one.pids or not one.populated) for one in context.readings.values())
    is_complete = context.tree is not None and sees_processes and has_all_pids and source.failures == failures
    return sorted(processes, key=lambda process: process.pid), is_complete


def _describe(
    source: SourceReader,
    pid: int,
    container_id: str | None,
    commands: dict[int, Command],
    children: dict[int, list[int]],
    by_system_call: bool,
) -> CmkProcess:
    command = commands[pid]
    if command.program == "other":
        return CmkProcess(pid, container_id, "other")
    family = _family(pid, commands, children)
    own = read_affinity(source, [pid], by_system_call)
    # The task sets the variable after its own start, so only its child shows it.
    workload = min(family.intersection(children.get(pid, ())), default=None) if command.program else None
    return CmkProcess(
        pid,
        container_id,
        command.program,
        command.no_affinity,
        is_launcher=any(commands[child].program == "isolate" for child in children.get(pid, ())),
        own_affinity=own,
        affinity=read_affinity(source, family, by_system_call) if len(family) > 1 else own,
        assigned=read_told_cpus(source.root, workload, _ASSIGNED).get(_ASSIGNED) if workload else None,
    )


def _family(pid: int, commands: dict[int, Command], children: dict[int, list[int]]) -> set[int]:
    """A descendant that runs `cmk isolate` itself is a task with lists of its own."""
    family, waiting = {pid}, [pid]
    while waiting:
        found = [c for c in children.get(waiting.pop(), ()) if c not in family and commands[c].program != "isolate"]
        family.update(found)
        waiting += found
    return family


def _read_children(source: SourceReader, pids: Iterable[int]) -> dict[int, list[int]]:
    children: dict[int, list[int]] = {}
    for pid in pids:
        if parent := source.parsed(f"proc/{pid}/status", _PARENT.search):
            children.setdefault(int(parent[1]), []).append(pid)
    return children
