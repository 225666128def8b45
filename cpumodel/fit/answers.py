"""What `coreatlas fit` and the API answer. `None` always means unknown, or that there is none."""

from typing import Literal

from msgspec import Struct

from cpumodel.cpuset import CpuSet

Basis = Literal["allocator", "counts"]


class ContainerFit(Struct, frozen=True, gc=False):
    """`cpus` is null for a container on the shared pool, and where only counts are known."""

    name: str
    cpus: CpuSet | None


class NodeFit(Struct, frozen=True, kw_only=True, gc=False):
    """`pinned` says whether any container would get exclusive CPUs. `unchecked` lists what was not considered."""

    name: str
    simulated: bool
    fits: bool | None
    reason: str | None = None
    message: str
    pinned: bool | None = None
    basis: Basis | None = None
    replicas: int | None = None
    containers: list[ContainerFit] = []
    unchecked: list[str] = []


class AskedContainer(Struct, frozen=True):
    """`why_shared` names the container and the field that keep the kubelet from pinning this one."""

    name: str
    kind: str
    asked: float
    why_shared: str | None


class AskedPod(Struct, frozen=True):
    """A count of CPUs has no `workload`, and like a DaemonSet no `wanted_replicas`."""

    workload: str | None
    wanted_replicas: int | None
    containers: list[AskedContainer]


class PodMove(Struct, frozen=True, kw_only=True):
    """A pod to recreate, the exclusive CPUs that it gives up, and where it would fit."""

    namespace: str
    pod: str
    workload: str | None
    cpus: CpuSet
    to: str
    containers: list[ContainerFit]


class Advice(Struct, frozen=True, kw_only=True):
    """Where the pod would fit after `moves`. With `cut_short`, a way or a smaller one may have been missed."""

    node: str | None
    message: str
    moves: list[PodMove] = []
    containers: list[ContainerFit] = []
    unchecked: list[str] = []
    cut_short: bool


class FitAnswer(Struct, frozen=True, kw_only=True):
    """There is `advice` only when the pod fits nowhere."""

    pod: AskedPod
    nodes: list[NodeFit]
    advice: Advice | None
