"""The little that the fleet's map needs of every node, encoded once for all who follow it."""

from functools import lru_cache
from hashlib import blake2b

from msgspec import Raw, Struct

from cpumodel.codec import from_json, to_json
from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.summary import Summary
from cpumodel.tenants.nodes import summary_for
from cpumodel.tenants.tenant import Tenant

_HOSTNAME = "kubernetes.io/hostname"


class Shared(Struct, frozen=True, gc=False):
    """What many nodes have in common. A client is sent it once, and outlines name it by its id."""

    id: str
    json: Raw


class Entry(Struct, frozen=True, gc=False):
    """A node's summary and outline, as JSON."""

    summary: bytes
    outline: Raw
    shape: Shared | None
    labels: Shared | None


# These read a summary without parsing what is only passed on.
class _Manager(Struct):
    name: str


class _Capacity(Struct):
    total: int | None
    held: int | None
    free: int | None
    free_cpus: str | None
    free_cores: int | None


class _Finding(Struct):
    code: str
    key: str
    severity: str
    title: str
    cpus: str


class _Map(Struct):
    groups: Raw
    reserved: str | None
    exclusive: str | None
    offline: str
    mixed: str = ""
    frames: Raw = Raw(b"[]")


class _Summary(Struct):
    name: str
    observed_at: str
    simulated: bool
    managers: list[_Manager]
    capacity: _Capacity | None
    findings: list[_Finding]
    map: _Map | None
    in_gap: bool = False
    has_agent: bool = True
    deleted: bool = False
    labels: dict[str, str] | None = None
    holders: dict[str, CpuSet] = {}


class _OutlineMap(Struct, omit_defaults=True):
    shape: str
    reserved: str | None
    exclusive: str | None
    offline: str = ""
    mixed: str = ""


class _Outline(Struct, omit_defaults=True):
    name: str
    observed_at: str
    managers: list[str]
    capacity: _Capacity | None
    map: _OutlineMap | None
    labels: str | None
    hostname: str | None = None
    simulated: bool = False
    in_gap: bool = False
    has_agent: bool = True
    deleted: bool = False
    findings: list[_Finding] = []
    owners: dict[str, CpuSet] = {}


def entry_of(summary: bytes) -> Entry | None:
    """`None` for a node that has left: it was removed from the cluster, and no agent reports for it."""
    node = from_json(summary, _Summary)
    if node.deleted and (node.in_gap or not node.has_agent):
        return None
    hostname = node.labels.pop(_HOSTNAME, None) if node.labels else None  # With it, no two sets would be alike.
    labels = None if node.labels is None else _shared(to_json(node.labels))
    shape = roles = None
    if whole := node.map:
        shape = _shared(to_json({"groups": whole.groups, "frames": whole.frames}))
        roles = _OutlineMap(shape.id, whole.reserved, whole.exclusive, whole.offline, whole.mixed)
    outline = _Outline(
        name=node.name,
        observed_at=node.observed_at,
        managers=[manager.name for manager in node.managers],
        capacity=node.capacity,
        map=roles,
        labels=labels.id if labels else None,
        hostname=hostname,
        simulated=node.simulated,
        in_gap=node.in_gap,
        has_agent=node.has_agent,
        deleted=node.deleted,
        findings=node.findings,
        owners=_by_namespace(node.holders),
    )
    return Entry(summary, Raw(to_json(outline)), shape, labels)


def entry_for(tenant: Tenant, entry: Entry) -> Entry:
    limited = entry_of(to_json(summary_for(tenant, from_json(entry.summary, Summary))))
    assert limited is not None
    return limited


@lru_cache(maxsize=1024)
def _shared(json: bytes) -> Shared:
    return Shared(blake2b(json, digest_size=8).hexdigest(), Raw(json))


def _by_namespace(holders: dict[str, CpuSet]) -> dict[str, CpuSet]:
    owners: dict[str, CpuSet] = {}
    for pod, cpus in holders.items():
        namespace = pod.partition("/")[0]
        owners[namespace] = owners.get(namespace, NO_CPUS) | cpus
    return owners
