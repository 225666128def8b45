from typing import Annotated

from msgspec import Meta, Struct

from cpumodel.cpuset import CpuSet
from cpumodel.facts.types import Text
from cpumodel.limits import MAX_CONTAINERS


class NriGrant(Struct, frozen=True):
    """`exclusive` includes the isolated CPUs. One that `is_partial` is from the cache, which lacks `shared`."""

    exclusive: CpuSet
    shared: CpuSet
    is_partial: bool = False


class NriFacts(Struct, frozen=True):
    """What the topology-aware policy exported for the containers that have a cgroup, by container id.

    `policy` is the one that the plugin's cache names, where that had to be read.
    """

    grants: Annotated[dict[Text, NriGrant], Meta(max_length=MAX_CONTAINERS)] = {}
    policy: Text | None = None
