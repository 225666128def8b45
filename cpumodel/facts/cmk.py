"""What a node can tell about Intel CMK. Part of the agent protocol: add fields with defaults only."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from cpumodel.cpuset import CpuSet
from cpumodel.facts.types import Count, Text
from cpumodel.limits import MAX_CPUS
from cpumodel.text import excerpt

MAX_LISTS = MAX_CPUS
MAX_TASKS = 10_000


class CpuList(Struct, frozen=True):
    """CMK's unit of allocation: a core of an exclusive pool, or one socket's part of another pool."""

    pool: Text
    is_exclusive: bool
    cpus: CpuSet
    pids: Annotated[list[Count], Meta(max_length=MAX_TASKS)] = []


class CmkProcess(Struct, frozen=True, omit_defaults=True):
    """A process that is or may be a task. `program` is `None` where its command line is out of sight.

    `own_affinity` is that of its threads, and `affinity` adds its descendants', so a fork changes neither.
    A launcher is the unpinned half of the packaged `cmk` program, whose child is the task.
    `assigned` is its workload's `CMK_CPUS_ASSIGNED`, which names the lists that it had at its start.
    """

    pid: Count
    container_id: Text | None = None
    program: Literal["isolate", "other"] | None = None
    no_affinity: bool = False
    is_launcher: bool = False
    own_affinity: CpuSet | None = None
    affinity: CpuSet | None = None
    assigned: CpuSet | None = None


class CmkFacts(Struct, frozen=True):
    """`lists` are those of /etc/cmk, or `None` if it has none or cannot be read in full.

    `is_complete` says that every process was in sight, so a PID that `processes` lacks is no task.
    """

    lists: Annotated[list[CpuList], Meta(max_length=MAX_LISTS)] | None = None
    processes: Annotated[list[CmkProcess], Meta(max_length=MAX_TASKS)] = []
    is_complete: bool = False


def parse_pid(text: str) -> int:
    digits = text.strip()
    if not (digits.isascii() and digits.isdigit() and len(digits) < 10 and int(digits)):
        raise ValueError(f"{excerpt(text)} is not a process id")
    return int(digits)


def check_size(lists: list[CpuList]) -> None:
    if len(lists) > MAX_LISTS or sum(len(one.pids) for one in lists) > MAX_TASKS:
        raise ValueError(f"it has more than the limit of {MAX_LISTS} CPU lists or {MAX_TASKS} tasks")
