"""The node document: the one shape that `inspect`, the API and the pages share. `None` always means unknown."""

from datetime import datetime
from operator import attrgetter
from typing import Literal

from msgspec import Struct, field

from cpumodel.cpuset import CpuSet
from cpumodel.facts.host import HostTask as HostTask
from cpumodel.facts.host import Interrupt as Interrupt
from cpumodel.kinds.pod_containers import ContainerKind
from cpumodel.layout import Box
from cpumodel.report import Qos, Source
from cpumodel.topology import Topology

Severity = Literal["info", "warning", "critical"]
SEVERITIES: tuple[Severity, ...] = ("info", "warning", "critical")
FindingState = Literal["pending", "open", "resolved"]
Role = Literal["reserved", "shared", "exclusive", "mixed", "offline"]


class Manager(Struct, frozen=True):
    name: str
    policy: str | None
    options: dict[str, str] = {}
    topology_policy: str | None = None


class Capacity(Struct, frozen=True):
    total: int | None
    held: int | None
    free: int | None
    free_cpus: CpuSet | None
    free_cores: int | None
    largest_fit: int | None = None


class Pool(Struct, frozen=True):
    """Only an exclusive pool has a capacity."""

    manager: str
    name: str
    role: Role
    cpus: CpuSet | None
    capacity: Capacity | None = None


class ContainerUsage(Struct, frozen=True, gc=False):
    """Totals since the container started, and rates over the last minute."""

    cpu_seconds: float | None
    periods: int | None
    throttled_periods: int | None
    throttled_seconds: float | None
    cpus_used: float | None
    throttled_percent: float | None


class Container(Struct, frozen=True, kw_only=True, gc=False):
    """A container, or a grant whose container is not running.

    `asked` and `admitted` are numbers of CPUs, and differ during a resize. `baseline` is the first grant.
    `owned` is the part of `declared` that no other pod may use.
    `after_reload` is where a `systemctl daemon-reload` would leave it, which is `enforced` if it would not move.
    `quota_cpus` is the tightest CPU quota on it or on an ancestor; `None` also where there is none.
    """

    namespace: str | None
    pod: str | None
    pod_uid: str
    name: str | None
    subject: str
    id: str | None
    running: bool | None
    qos: Qos | None
    kind: ContainerKind | None = None
    workload: str | None = None
    manager: str | None = None
    pool: str | None = None
    exclusive: bool | None = None
    asked: float | None = None
    admitted: float | None = None
    baseline: CpuSet | None = None
    declared: CpuSet | None = None
    owned: CpuSet | None = None
    enforced: CpuSet | None = None
    affinity: CpuSet | None = None
    after_reload: CpuSet | None = None
    quota_cpus: float | None = None
    memory_nodes: list[int] | None = None
    cgroup: str | None = None
    usage: ContainerUsage | None = None


by_subject = attrgetter("subject")


class Finding(Struct, frozen=True, kw_only=True):
    """`key` tells apart the findings of one code on a node, and stays the same while a fault lasts."""

    code: str
    key: str
    severity: Severity
    title: str
    cpus: CpuSet = field(default_factory=CpuSet)
    subjects: list[str] = []
    message: str
    remedy: str
    confirm: str | None = None
    # For a fault that is normal for a while: how long it must last before it opens, if that is longer than usual.
    settle_seconds: int | None = None
    # For a fault that consists of recent events: when it ends, unless they happen again.
    expires_at: datetime | None = None

    def holds_at(self, time: datetime) -> bool:
        return self.expires_at is None or time < self.expires_at


class TrackedFinding(Finding, frozen=True, kw_only=True):
    """A finding as the dashboard follows it over time."""

    id: str
    since: datetime
    state: FindingState


class Unchecked(Struct, frozen=True):
    """A rule that lacked its input: for the given subjects, or for the whole node when there are none."""

    code: str
    reason: str
    subjects: list[str] = []


class NodeDocument(Struct, frozen=True, kw_only=True):
    name: str
    observed_at: datetime
    simulated: bool = False
    deleted: bool = False
    labels: dict[str, str] | None = None
    topology: Topology | None
    layout: list[Box]
    managers: list[Manager]
    grants_known: bool
    pools: list[Pool]
    capacity: Capacity | None
    containers: list[Container]
    interrupts: list[Interrupt] | None = None
    host_tasks: list[HostTask] | None = None
    kernel_args: dict[str, str] | None = None
    findings: list[Finding]
    unchecked: list[Unchecked]
    sources: list[Source]


class TrackedNode(NodeDocument, frozen=True, kw_only=True):
    """The node document from the dashboard. The offset is how far the node's clock is behind; times are corrected."""

    findings: list[TrackedFinding]  # type: ignore[assignment]
    agent_version: str
    clock_offset_seconds: float


def severity_rank(severity: Severity | None) -> int:
    """0 for no finding, rising to 3 for a critical one."""
    return SEVERITIES.index(severity) + 1 if severity else 0
