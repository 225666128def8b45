"""NodeResourceTopology objects that name CPUs: those of the NRI plugins and of Koordinator."""

from collections.abc import Callable
from typing import Any, TypeVar

from msgspec import Struct

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.fields import Fields
from cpumodel.kinds.base import Kind
from cpumodel.structured import parse_json

T = TypeVar("T")

_NRI_POLICIES = ("balloons", "topology-aware")
_ZONE_SETS = ("cpuset", "shared cpuset", "reserved cpuset", "isolated cpuset")
_KOORDINATOR = "node.koordinator.sh/"
# The node's own annotations, which are copied here, do not show that its agent runs.
_KOORDLET_SIGNS = ("cpu-shared-pools", "be-cpu-shared-pools", "cpu-topology", "pod-cpu-allocs")


class Zone(Struct, frozen=True, omit_defaults=True):
    """`sets` is by attribute name. One that does not parse is `None`."""

    name: str
    type: str | None = None
    parent: str | None = None
    sets: dict[str, CpuSet | None] = {}


class SharedPool(Struct, frozen=True):
    numa: int | None
    cpus: CpuSet


class Koordlet(Struct, frozen=True, omit_defaults=True):
    """What Koordinator's node agent publishes. `None` is for an annotation that is absent or does not parse."""

    shared: list[SharedPool] | None = None
    best_effort: list[SharedPool] | None = None
    reserved: CpuSet | None = None
    system: CpuSet | None = None
    kubelet_policy: str | None = None
    kubelet_reserved: CpuSet | None = None


class ResourceTopology(Struct, frozen=True, omit_defaults=True):
    """`errors` says what does not parse, by zone attribute or annotation."""

    name: str
    nri_policy: str | None = None
    zones: list[Zone] = []
    koordlet: Koordlet | None = None
    errors: dict[str, str] = {}


def trim(fields: Fields) -> ResourceTopology | None:
    name, annotations = fields.required("metadata", "name"), fields.child("metadata", "annotations")
    errors: dict[str, str] = {}
    named = [a.text("value") for a in fields.children("attributes") if a.text("name") == "TopologyPolicy"]
    # v1alpha1 has no attributes of its own.
    if policy := next((p for p in (*named, *fields.texts("topologyPolicies")) if p in _NRI_POLICIES), None):
        return ResourceTopology(name, policy, [_zone(zone, errors) for zone in fields.children("zones")], None, errors)
    if any(_KOORDINATOR + sign in annotations.raw for sign in _KOORDLET_SIGNS):
        return ResourceTopology(name, koordlet=_koordlet(annotations, errors), errors=errors)
    return None


def _zone(zone: Fields, errors: dict[str, str]) -> Zone:
    name = zone.required("name")
    sets: dict[str, CpuSet | None] = {}
    for attribute in zone.children("attributes"):
        if (key := attribute.text("name") or "") in _ZONE_SETS:
            try:
                sets[key] = Fields(attribute.raw).cpus("value") or NO_CPUS
            except ValueError as error:
                sets[key], errors[f"{key} of {name}"] = None, str(error)
    return Zone(name, zone.text("type"), zone.text("parent"), sets)


def _koordlet(annotations: Fields, errors: dict[str, str]) -> Koordlet:
    def read(key: str, convert: Callable[[Any], T]) -> T | None:
        try:
            return Fields(annotations.raw).parsed(lambda text: convert(parse_json(text)), key)
        except ValueError as error:
            errors[key] = str(error).removeprefix(f"{key}: ")
            return None

    kubelet = "kubelet.koordinator.sh/cpu-manager-policy"
    return Koordlet(
        shared=read(f"{_KOORDINATOR}cpu-shared-pools", _pools),
        best_effort=read(f"{_KOORDINATOR}be-cpu-shared-pools", _pools),
        reserved=read(f"{_KOORDINATOR}reservation", lambda value: Fields(value).cpus("reservedCPUs")),
        system=read(f"{_KOORDINATOR}system-qos-resource", lambda value: Fields(value).cpus("cpuset")),
        kubelet_policy=read(kubelet, lambda value: Fields(value).text("policy")),
        kubelet_reserved=read(kubelet, lambda value: Fields(value).cpus("reservedCPUs")),
    )


def _pools(value: Any) -> list[SharedPool]:
    pools = Fields({"pools": value}).children("pools")
    return [SharedPool(pool.integer("node"), pool.cpus("cpuset") or NO_CPUS) for pool in pools]


KIND = Kind(
    "NodeResourceTopology",
    "topologies",
    "topology.node.k8s.io",
    ["v1alpha2", "v1alpha1"],
    "noderesourcetopologies",
    trim,
    lambda topology: [topology.name],
)
