"""The devices that the driver publishes, and what their names and sizes say about the machine."""

import re

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.kinds.slices import Device, Slice
from cpumodel.topology import Topology

DRAFT_DEVICE = "cpudevmachine000"
_NAME = re.compile(r"cpudev(numa|socket|machine|)([0-9]{0,9})")
_MODES = {"numa": "numanode", "socket": "socket", "machine": "machine", "": "individual"}


def mode_of(device: str) -> str | None:
    match = _NAME.fullmatch(device)
    return _MODES[match[1]] if match else None


def current_devices(slices: list[Slice]) -> dict[str, Device] | None:
    """Those of the newest generation, or `None` until all of its slices are there."""
    newest = max((one.generation for one in slices), default=0)
    current = [one for one in slices if one.generation == newest]
    if not current or len(current) < current[0].slice_count:
        return None
    return {device.name: device for one in current for device in one.devices}


def span_of(device: str, topology: Topology | None) -> CpuSet | None:
    """The online CPUs of a grouped device, reserved ones included."""
    match = _NAME.fullmatch(device)
    if topology is None or match is None or not match[1]:
        return None
    if match[1] == "machine":
        return topology.online
    groups = topology.numa if match[1] == "numa" else topology.sockets
    return next((group.cpus for group in groups if match[2] and group.id == int(match[2])), None)


def offered_cpus(
    devices: dict[str, Device] | None, topology: Topology | None, reserved: CpuSet | None
) -> CpuSet | None:
    """All CPUs but the reserved. Grouped devices give only counts, which must bear out `reserved`, or need none."""
    if not devices:
        return topology.online - reserved if topology and reserved is not None else None
    offered = NO_CPUS
    for device in devices.values():
        span = span_of(device.name, topology)
        cpus = span and span - (reserved or NO_CPUS) if device.cpu is None else CpuSet.of([device.cpu])
        if cpus is None or len(cpus) != device.size:
            return None
        offered |= cpus
    return offered
