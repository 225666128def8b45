"""The kinds of node in the simulated fleet: their hardware and what runs on them."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.simulation import cmk, dra, koordinator, nri, openshift
from cpumodel.simulation.scene import Scene
from cpumodel.topology import Group, Topology


class Shape(NamedTuple):
    sockets: int
    numa_per_socket: int
    l3_per_socket: int
    cores_per_socket: int
    threads: int = 2


class Workload(NamedTuple):
    """`busy` is the usual load in percent; a polling workload sits at 100."""

    namespace: str
    name: str
    cores: int
    busy: int


class Profile(NamedTuple):
    """`fill` is the share of the exclusive pool that the node tends towards; 0 means policy `none`."""

    name: str
    shapes: tuple[Shape, ...]
    fill: float
    pinned: tuple[Workload, ...]
    dress: Callable[[Scene], Scene] | None = None  # For a manager other than the kubelet.


_RADIO = (Workload("ran", "du-l1", 6, 100), Workload("core5g", "upf", 4, 100), Workload("ran", "cu-up", 2, 70))
_DATA = (Workload("db", "postgres", 4, 55), Workload("db", "scylla", 8, 80), Workload("cache", "redis", 1, 35))
_MODELS = (Workload("ml", "infer", 8, 85), Workload("ml", "embed", 12, 65), Workload("media", "transcode", 16, 90))
_SMALL = (Workload("edge", "gateway", 1, 60), Workload("trading", "feed", 1, 100))

# Repeats weight the mix.
_RAN = Profile("ran", (Shape(2, 2, 1, 20), Shape(2, 1, 1, 32), Shape(1, 1, 1, 32)), 0.7, _RADIO)
_DB = Profile("db", (Shape(2, 1, 4, 32), Shape(2, 1, 1, 24)), 0.6, _DATA)
_EDGE = Profile("edge", (Shape(1, 1, 1, 4), Shape(1, 1, 1, 8), Shape(1, 1, 1, 16, threads=1)), 0.4, _SMALL)
_GENERAL = Profile("gen", (Shape(1, 1, 1, 16), Shape(1, 1, 1, 8)), 0.0, ())
_ML = Profile("ml", (Shape(2, 4, 12, 96), Shape(2, 1, 8, 64)), 0.5, _MODELS)
_OPENSHIFT = Profile("ocp", (Shape(2, 1, 1, 24),), 0.6, _RADIO, openshift.dress)
_DRA = Profile("dra", (Shape(2, 1, 2, 16),), 0.5, _DATA[::2], dra.dress)
_CMK = Profile("cmk", (Shape(2, 1, 1, 8),), 0.4, _SMALL, cmk.dress)
_NRI = Profile("nri", (Shape(2, 1, 1, 16),), 0.5, _DATA[::2], nri.dress)
_KOORDINATOR = Profile("koord", (Shape(1, 2, 2, 32),), 0.5, _DATA, koordinator.dress)
PROFILES = (
    *(_EDGE, _ML, _RAN, _DB, _GENERAL, _OPENSHIFT, _DB, _DRA, _EDGE, _CMK),
    *(_NRI, _KOORDINATOR, _RAN, _DB, _GENERAL, _RAN, _OPENSHIFT, _RAN, _EDGE, _DRA),
)

SHARED_WORKLOADS = (
    Workload("kube-system", "kube-proxy", 0, 2),
    Workload("logs", "shipper", 0, 12),
    Workload("monitoring", "node-exporter", 0, 3),
    Workload("shop", "web", 0, 40),
    Workload("shop", "checkout", 0, 25),
    Workload("batch", "report", 0, 70),
)


@cache
def build_topology(shape: Shape) -> Topology:
    """Siblings are numbered as on most x86 servers: n and n plus the number of cores."""
    count = shape.sockets * shape.cores_per_socket
    cores = [CpuSet.of(range(core, count * shape.threads, count)) for core in range(count)]

    def groups(per_socket: int) -> list[Group]:
        size = shape.cores_per_socket // per_socket
        return [Group(start // size, CpuSet.union(cores[start : start + size])) for start in range(0, count, size)]

    return Topology(
        online=CpuSet.union(cores),
        offline=NO_CPUS,
        sockets=groups(1),
        numa=groups(shape.numa_per_socket),
        l3=groups(shape.l3_per_socket),
        cores=groups(shape.cores_per_socket),
        isolated=NO_CPUS,
        nohz_full=NO_CPUS,
    )
