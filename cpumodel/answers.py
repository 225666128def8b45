"""What the API answers about history. The dashboard builds these, and the client reads them."""

from datetime import datetime

from msgspec import Struct

from cpumodel.acceptance import Accepted
from cpumodel.cpuset import CpuSet
from cpumodel.document import Capacity, Container, Role, TrackedFinding, TrackedNode
from cpumodel.summary import Summary


class Assignment(Container, frozen=True, kw_only=True):
    """A time in which nothing about a container's CPUs changed. `end` is null while it lasts.

    Where it `follows_pool`, `declared` and `enforced` are all that the pool held in the time asked about.
    """

    node: str
    simulated: bool
    interval: str
    start: datetime
    end: datetime | None
    ended_by_gap: bool
    follows_pool: bool


class NodePool(Struct, frozen=True, kw_only=True):
    """`since` is when the pool last changed."""

    node: str
    simulated: bool
    manager: str
    name: str
    role: Role
    cpus: CpuSet | None
    capacity: Capacity | None
    since: datetime


class FindingDetail(TrackedFinding, frozen=True, kw_only=True):
    """`docs_url` is the page that explains its code. `acceptance` is null unless an operator has accepted it."""

    docs_url: str
    acceptance: Accepted | None


class NodeDetail(TrackedNode, frozen=True, kw_only=True):
    """The node document from the API. The offset is how far the node's clock is behind; times are corrected."""

    findings: list[FindingDetail]  # type: ignore[assignment]


class NodeSummary(Summary, frozen=True, kw_only=True):
    """`findings` holds the open ones only, and `severity` the worst of those that are not accepted.

    With `in_gap`, the node was not heard from: its present summary is its last known one, and a past one is unknown.
    """

    findings: list[FindingDetail]  # type: ignore[assignment]


class NodeFinding(FindingDetail, frozen=True, kw_only=True):
    """`opened_at` is null for a finding that has not outlasted settling."""

    node: str
    simulated: bool
    opened_at: datetime | None
    resolved_at: datetime | None


class UncheckedRules(Struct, frozen=True, kw_only=True):
    """The rules that lack their input on a node, for one reason. Without `subjects`, it is the whole node."""

    node: str
    simulated: bool
    reason: str
    codes: list[str]
    subjects: list[str]


class Event(Struct, frozen=True, kw_only=True):
    """`code` is for a finding, `gained` and `lost` are for a resize. Later releases may add kinds."""

    id: str
    at: datetime
    node: str
    simulated: bool
    kind: str
    message: str
    subject: str | None
    namespace: str | None
    pod: str | None
    cpus: CpuSet
    code: str | None
    gained: CpuSet | None = None
    lost: CpuSet | None = None


class Gap(Struct, frozen=True):
    start: datetime
    end: datetime


class UsageSeries(Struct, frozen=True, kw_only=True):
    """`mean` and `peak` have a row for each of `times` and a percentage for each of `cpus`; null is no data.

    A time is the start of its step. `gaps` are the parts of the period in which the node was not heard from.
    """

    node: str
    simulated: bool
    step: int
    times: list[datetime]
    cpus: list[int]
    mean: list[list[float | None] | None]
    peak: list[list[int | None] | None]
    gaps: list[Gap]


class ContainerSeries(Struct, frozen=True, kw_only=True):
    """Each list has a value for each time; null is no data."""

    id: str
    subject: str
    namespace: str | None
    pod: str | None
    name: str | None
    cpu_seconds: list[float | None]
    cpus_used: list[float | None]
    throttled_seconds: list[float | None]
    throttled_percent: list[float | None]


class ContainerUsageSeries(Struct, frozen=True, kw_only=True):
    node: str
    simulated: bool
    step: int
    times: list[datetime]
    containers: list[ContainerSeries]


class CpuHours(Struct, frozen=True, kw_only=True):
    """Exclusive CPUs times the hours for which they were granted. Simulated nodes are summed apart from real ones."""

    namespace: str | None
    workload: str | None = None
    simulated: bool
    cpu_hours: float
