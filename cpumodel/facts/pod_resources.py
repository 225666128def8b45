"""What the kubelet's PodResources socket says. It knows names but no UIDs, and lists no plain init container."""

from typing import Annotated

from msgspec import Meta, Struct

from cpumodel.cpuset import CpuSet
from cpumodel.facts.types import Count, Text
from cpumodel.limits import MAX_CONTAINERS


class ClaimUse(Struct, frozen=True):
    """A ResourceClaim of the container, with qualified CDI device names such as `dra.k8s.io/cpu=claim-<UID>`."""

    name: Text
    namespace: Text
    cdi_devices: list[Text] = []


class ListedContainer(Struct, frozen=True, gc=False):
    """`device_nodes` is the NUMA nodes of its devices by resource name, where a device plugin tells them all."""

    namespace: Text
    pod: Text
    name: Text
    cpus: CpuSet
    claims: list[ClaimUse] = []
    device_nodes: dict[Text, list[Count]] = {}


class PodResources(Struct, frozen=True):
    """Only containers with CPUs, claims or placed devices are kept. `allocatable` is empty under the policy `none`."""

    allocatable: CpuSet
    containers: Annotated[list[ListedContainer], Meta(max_length=MAX_CONTAINERS)] = []
