"""The ResourceSlices in which the DRA CPU driver publishes a node's CPUs."""

from msgspec import Struct

from cpumodel.fields import Fields
from cpumodel.kinds.base import Kind
from cpumodel.kinds.claims import CAPACITY, DRIVER, VERSIONS
from cpumodel.limits import MAX_CPUS

_NUMA_ATTRIBUTES = ("resource.kubernetes.io/numaNode", "dra.cpu/numaNodeID", "dra.net/numaNode")


class Device(Struct, frozen=True, omit_defaults=True):
    """One CPU, with its OS number in `cpu`, or a group of `size` CPUs."""

    name: str
    size: int | None = None
    cpu: int | None = None
    numa: int | None = None
    socket: int | None = None


class Slice(Struct, frozen=True, omit_defaults=True):
    name: str
    node: str
    generation: int = 0
    slice_count: int = 1
    devices: list[Device] = []


def trim(fields: Fields) -> Slice | None:
    spec = fields.child("spec")
    node = spec.text("nodeName") or spec.text("pool", "name")
    if spec.text("driver") != DRIVER or node is None:
        return None
    return Slice(
        name=fields.required("metadata", "name"),
        node=node,
        generation=spec.integer("pool", "generation") or 0,
        slice_count=spec.integer("pool", "resourceSliceCount") or 1,
        devices=[_device(device) for device in spec.children("devices")],
    )


def _device(device: Fields) -> Device:
    body = device.child("basic") or device  # v1beta1 nests it.

    def attribute(*names: str) -> int | None:
        values = (body.integer("attributes", name, "int") for name in names)
        return next((value for value in values if value is not None), None)

    cpu, millicores = attribute("dra.cpu/cpuID"), body.millicores("capacity", CAPACITY, "value")
    if cpu is not None and not 0 <= cpu < MAX_CPUS:
        raise ValueError(f"{device.place}: {cpu} is not a CPU number")
    size = attribute("dra.cpu/numCPUs") if millicores is None else millicores // 1000
    return Device(
        name=device.required("name"),
        size=size if cpu is None else 1,
        cpu=cpu,
        numa=attribute(*_NUMA_ATTRIBUTES),
        socket=attribute("dra.cpu/socketID"),
    )


KIND = Kind(
    "ResourceSlice",
    "slices",
    "resource.k8s.io",
    VERSIONS,
    "resourceslices",
    trim,
    lambda one: [one.node],
    f"spec.driver={DRIVER}",
)
