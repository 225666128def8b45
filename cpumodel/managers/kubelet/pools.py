"""The static policy's reserved, shared and exclusive pools."""

import math

from cpumodel.allocator.errors import AllocationError, UnpredictableError
from cpumodel.allocator.machine import Machine
from cpumodel.allocator.policy import Policy
from cpumodel.allocator.take import take
from cpumodel.cpuset import CpuSet
from cpumodel.document import Capacity, Pool
from cpumodel.managers.kubelet.books import EXCLUSIVE_POOL, NAME, SHARED_POOL, Books
from cpumodel.report import KubeletConfig, NodeReport


def pools_of(report: NodeReport, books: Books | None) -> list[Pool]:
    topology, reserved = report.topology, _reserved(report, books)
    allocatable = topology.online - reserved if topology and reserved else None
    return [
        Pool(NAME, "reserved", "reserved", reserved),
        Pool(NAME, SHARED_POOL, "shared", books.default_cpus if books else None),
        Pool(NAME, EXCLUSIVE_POOL, "exclusive", allocatable, _capacity(report, books, allocatable)),
    ]


def _reserved(report: NodeReport, books: Books | None) -> CpuSet | None:
    """The running kubelet's own word comes first, since its files may have changed since it started."""
    topology, config, listed = report.topology, report.kubelet_config, report.pod_resources
    if topology and listed and listed.allocatable:
        unknown_to_kubelet = topology.online - books.default_cpus - books.held if books and books.default_cpus else None
        withheld = topology.online - listed.allocatable
        # A CPU that came online later is not allocatable either. Only under strict reservation are the two alike.
        return (
            (withheld - unknown_to_kubelet if unknown_to_kubelet else withheld)
            or (config and config.reserved_cpus)
            or withheld
        )
    if config and config.reserved_cpus:
        return config.reserved_cpus
    if not (topology and config and config.reserved_millicores):
        return None
    machine = Machine.of(topology, report.numbering)
    return _taken_for_amount(machine, config, books) if machine else None


def _taken_for_amount(machine: Machine, config: KubeletConfig, books: Books | None) -> CpuSet | None:
    try:
        reserved = take(machine, machine.cpus, math.ceil(config.reserved_millicores / 1000), Policy.of(config))
    except (AllocationError, UnpredictableError):
        return None
    # If the books contradict it, the kubelet started with another machine or another amount.
    return None if books and reserved & books.held else reserved


def _capacity(report: NodeReport, books: Books | None, allocatable: CpuSet | None) -> Capacity:
    topology = report.topology
    total = None if allocatable is None else len(allocatable)
    if topology is None or books is None:
        return Capacity(total, None, None, None, None)
    held = len(books.held & topology.online)
    if allocatable is None or books.default_cpus is None:
        return Capacity(total, held if books.default_cpus is not None else None, None, None, None)
    free = (books.default_cpus & allocatable) - books.held
    return Capacity(total, held, len(free), free, topology.cores_within(free))
