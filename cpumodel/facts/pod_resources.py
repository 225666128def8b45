"""What the kubelet's PodResources socket says. It knows names but no UIDs, and lists no plain init container."""

from typing import Annotated

from msgspec import Meta, Struct

from cpumodel.cpuset import CpuSet
from cpumodel.facts.types import Text
from cpumodel.limits import MAX_CONTAINERS


class ClaimUse(Struct, frozen=True):
    """A ResourceClaim of the container, with qualified CDI device names such as `dra.k8s.io/cpu=claim-<UID>`."""

    name: Text
    namespace: Text
    cdi_devices: list[Text] = []


class ListedContainer(Struct, frozen=True):
    namespace: Text
    pod: Text
    name: Text
    cpus: CpuSet
    claims: list[ClaimUse] = []


class PodResources(Struct, frozen=True):
    """Only containers with CPUs or claims are kept. `allocatable` is empty under the policy `none`."""

    allocatable: CpuSet
    containers: Annotated[list[ListedContainer], Meta(max_length=MAX_CONTAINERS)] = []
