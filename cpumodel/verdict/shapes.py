"""A pod's verdict. `None` always means unknown or not applicable."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from cpumodel.answers import Event, FindingDetail
from cpumodel.cpuset import CpuSet
from cpumodel.document import Container, Finding, HostTask, Interrupt, Unchecked
from cpumodel.report import Qos

Closeness = Literal["cpu", "core", "l3"]


class ContainerVerdict(Container, frozen=True, kw_only=True):
    """`reason` says why it is not pinned, or why that is unknown."""

    pinned: bool | None
    reason: str | None


class Neighbour(Struct, frozen=True, kw_only=True):
    """Another pod's container, by the closest thing that it `shares`. `cpus` are where it may run in that."""

    subject: str
    namespace: str | None
    pod: str | None
    exclusive: bool | None
    shares: Closeness
    cpus: CpuSet


class PodVerdict(Struct, frozen=True, kw_only=True):
    """`cpus` are those of its containers with a grant, or of all its containers where none has one.

    `neighbours`, `interrupts` and `host_tasks` are about those CPUs.
    """

    namespace: str
    name: str
    uid: str | None
    node: str
    simulated: bool
    observed_at: datetime
    workload: str | None
    qos: Qos | None
    pinned: bool | None
    alone: bool | None
    message: str
    cpus: CpuSet | None
    containers: list[ContainerVerdict]
    neighbours: list[Neighbour] | None
    interrupts: list[Interrupt] | None
    host_tasks: list[HostTask] | None
    findings: list[Finding]
    unchecked: list[Unchecked]


class PodDetail(PodVerdict, frozen=True, kw_only=True):
    """The verdict from the dashboard. With `in_gap`, its node is silent and this is the last known state.

    `changes` are the latest events about the pod or its exclusive CPUs, newest first.
    """

    findings: list[FindingDetail]  # type: ignore[assignment]
    in_gap: bool
    changes: list[Event]
