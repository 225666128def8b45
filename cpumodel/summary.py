"""What the fleet page and the list of nodes say about each node."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from msgspec import Struct, field

from cpumodel.cpuset import CpuSet
from cpumodel.document import Capacity, Manager, NodeDocument, Severity, TrackedFinding, severity_rank
from cpumodel.layout import Box


class NodeMap(Struct, frozen=True):
    """`groups` has a list of cores for each outermost frame. A set is null when it is unknown.

    `mixed` holds the CPUs known to be in a mixed pool. They are not in `reserved`, though the kubelet reserves them.
    """

    groups: list[list[CpuSet]]
    reserved: CpuSet | None
    exclusive: CpuSet | None
    offline: CpuSet
    mixed: CpuSet = field(default_factory=CpuSet)


class NodeSummary(Struct, frozen=True, kw_only=True):
    """`findings` holds the open ones only, and `severity` the worst of them.

    `in_gap` says that the node was not heard from around the time asked about. Its present summary is then its last
    known one; at a past time its state is unknown.
    """

    name: str
    observed_at: datetime
    simulated: bool
    in_gap: bool = False
    severity: Severity | None
    has_agent: bool = True
    deleted: bool = False
    labels: dict[str, str] | None = None
    online: CpuSet | None
    managers: list[Manager]
    capacity: Capacity | None
    findings: list[TrackedFinding]
    pods: list[str]
    map: NodeMap | None


def summarise(document: NodeDocument, findings: Sequence[TrackedFinding]) -> NodeSummary:
    opened = [finding for finding in findings if finding.state == "open"]
    return NodeSummary(
        name=document.name,
        observed_at=document.observed_at,
        simulated=document.simulated,
        severity=max((finding.severity for finding in opened), key=severity_rank, default=None),
        has_agent=all(source.name != "agent" for source in document.sources),
        deleted=document.deleted,
        labels=document.labels,
        online=document.topology.online if document.topology else None,
        managers=document.managers,
        capacity=document.capacity,
        findings=opened,
        pods=sorted({f"{c.namespace}/{c.pod}" for c in document.containers if c.pod}),
        map=node_map(document),
    )


def node_map(document: NodeDocument) -> NodeMap | None:
    if document.topology is None:
        return None
    frames = document.layout
    while len(frames) == 1 and frames[0].boxes:
        frames = frames[0].boxes
    unknown = {pool.role for pool in document.pools if pool.cpus is None}
    if document.managers and not document.grants_known:
        unknown |= {"shared"} if document.pools else {"reserved", "shared"}
    reserved, mixed = (
        CpuSet.union(pool.cpus for pool in document.pools if pool.role == role and pool.cpus)
        for role in ("reserved", "mixed")
    )
    granted = CpuSet.union(c.owned for c in document.containers if c.owned)
    return NodeMap(
        groups=[list(_cores(frame)) for frame in frames],
        reserved=None if "reserved" in unknown else reserved - mixed,
        exclusive=None if "shared" in unknown else granted,
        offline=document.topology.offline,
        mixed=mixed,
    )


def _cores(box: Box) -> Iterator[CpuSet]:
    yield from box.cores
    for inner in box.boxes:
        yield from _cores(inner)
