"""How the kernel numbers the hardware. The kubelet goes by these ids, where CoreAtlas goes by lists of siblings."""

from msgspec import Struct

from cpumodel.cpuset import CpuSet
from cpumodel.facts.types import Count
from cpumodel.topology import Group


class Numbering(Struct, frozen=True, omit_defaults=True):
    """`cores` and `sockets` are given only where the ids group the CPUs otherwise than the topology does.

    `distances` has a row and a column for each of the topology's NUMA nodes, where there are enough for it to matter.
    """

    cores: list[CpuSet] | None = None
    sockets: list[Group] | None = None
    has_l3_ids: bool = True
    distances: list[list[Count]] | None = None
