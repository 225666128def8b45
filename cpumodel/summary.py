"""What the fleet page and the list of nodes say about each node."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct, field

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.document import Capacity, Manager, NodeDocument, Severity, TrackedFinding, severity_rank
from cpumodel.layout import Box


class MapFrame(Struct, frozen=True):
    """A socket, NUMA node or L3 cache. It takes the next `cores` cores of the map, and shares them out to `frames`."""

    label: str
    cores: int
    frames: list[MapFrame]


class NodeMap(Struct, frozen=True):
    """`groups` has a list of cores for each of `frames`. A set is null when it is unknown.

    `mixed` holds the CPUs known to be in a mixed pool. They are not in `reserved`, though the kubelet reserves them.
    """

    groups: list[list[CpuSet]]
    reserved: CpuSet | None
    exclusive: CpuSet | None
    offline: CpuSet
    mixed: CpuSet = field(default_factory=CpuSet)
    frames: list[MapFrame] = []


class Summary(Struct, frozen=True, kw_only=True):
    """`findings` holds the open ones only, and `severity` the worst of them.

    `in_gap` says that the node was not heard from around the time asked about. Its present summary is then its last
    known one; at a past time its state is unknown. `holders` gives the exclusive CPUs of each of `pods` that has any.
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
    holders: dict[str, CpuSet] = {}
    map: NodeMap | None


def summarise(document: NodeDocument, findings: Sequence[TrackedFinding]) -> Summary:
    opened = [finding for finding in findings if finding.state == "open"]
    return Summary(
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
        holders=_holders(document),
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
        groups=[_cores(frame) for frame in frames],
        reserved=None if "reserved" in unknown else reserved - mixed,
        exclusive=None if "shared" in unknown else granted,
        offline=document.topology.offline,
        mixed=mixed,
        frames=[_frame(frame) for frame in frames],
    )


def _holders(document: NodeDocument) -> dict[str, CpuSet]:
    holders: dict[str, CpuSet] = {}
    for container in document.containers:
        if container.owned and container.pod:
            pod = f"{container.namespace}/{container.pod}"
            holders[pod] = holders.get(pod, NO_CPUS) | container.owned
    return holders


def _cores(box: Box) -> list[CpuSet]:
    return [core for inner in box.boxes for core in _cores(inner)] if box.boxes else box.cores


def _frame(box: Box) -> MapFrame:
    frames = [_frame(inner) for inner in box.boxes]
    return MapFrame(box.label, len(box.cores) + sum(frame.cores for frame in frames), frames)
