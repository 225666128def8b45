from typing import Annotated

from msgspec import Meta, Struct

from cpumodel.cpuset import CpuSet
from cpumodel.facts.types import Text
from cpumodel.limits import MAX_CONTAINERS


class NriGrant(Struct, frozen=True):
    """`exclusive` includes the isolated CPUs."""

    exclusive: CpuSet
    shared: CpuSet


class NriFacts(Struct, frozen=True):
    """What the topology-aware policy exported for the containers that have a cgroup, by container id."""

    grants: Annotated[dict[Text, NriGrant], Meta(max_length=MAX_CONTAINERS)] = {}
