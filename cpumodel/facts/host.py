"""What goes on outside the pods, and how fast. Part of the agent protocol: add fields with defaults only."""

from typing import Annotated

from msgspec import Meta, Struct

from cpumodel.cpuset import CpuSet
from cpumodel.facts.types import Count, Text
from cpumodel.limits import MAX_CONTAINERS, MAX_CPUS

MAX_INTERRUPTS = 4096
MAX_HOST_TASKS = 256
FEW_CPUS = 4  # A task with a mask this small is pinned. One with a larger mask is only kept off the other CPUs.
SATURATED_PERCENT = 90
SATURATED_MINUTES = 5
RELIEVED_PERCENT = 80


class Interrupt(Struct, frozen=True, gc=False):
    """A device interrupt that is firing on one CPU. The rate is the power of ten that it recently exceeded."""

    irq: Count
    name: Text
    cpu: Annotated[int, Meta(ge=0, lt=MAX_CPUS)]
    per_second: Count


class HostTask(Struct, frozen=True, gc=False):
    """A process outside every pod that is `pinned` to `cpus`, or else keeps running on them."""

    pid: Count
    command: Text
    cpus: CpuSet
    pinned: bool


class HostProcesses(Struct, frozen=True):
    """`init_affinity` is the mask of the host's PID 1, which all that it starts inherits."""

    init_affinity: CpuSet
    pinned: Annotated[list[HostTask], Meta(max_length=MAX_HOST_TASKS)] = []


class Rates(Struct, frozen=True, omit_defaults=True):
    """What takes two readings to tell. The values are coarse and slow to fall, so that a report seldom changes.

    `throttled` is the power of ten that the percentage of throttled periods exceeded, by the id of a pinned container.
    `saturated` lists the cpusets in use that have been busy for five minutes; it is unknown until then.
    """

    interrupts: Annotated[list[Interrupt], Meta(max_length=MAX_INTERRUPTS)] | None = None
    running_tasks: Annotated[list[HostTask], Meta(max_length=MAX_HOST_TASKS)] | None = None
    throttled: Annotated[dict[Text, Count], Meta(max_length=MAX_CONTAINERS)] | None = None
    saturated: Annotated[list[CpuSet], Meta(max_length=MAX_CONTAINERS)] | None = None
