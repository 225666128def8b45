from collections.abc import Container
from dataclasses import dataclass

from nodeagent.readers.cgroup_tree import CgroupTree
from nodeagent.readers.cgroups import CgroupReading


@dataclass(frozen=True)
class ScanContext:
    """What a scan has found before a CPU manager's reader runs. `readings` is by container id."""

    tree: CgroupTree | None
    readings: dict[str, CgroupReading]
    sandboxes: Container[str] = ()  # Those that an earlier scan recognised.
