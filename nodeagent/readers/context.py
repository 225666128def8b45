"""What a scan finds in the cgroups, reading no more of them than it must."""

from collections.abc import Container, Set
from dataclasses import dataclass, replace

from nodeagent.readers.cgroup_tree import CgroupTree, read_cgroup_tree
from nodeagent.readers.cgroups import CgroupReading, read_containers, read_written_containers
from nodeagent.readers.source import SourceReader


@dataclass(frozen=True)
class ScanContext:
    """What a scan has found before a CPU manager's reader runs. `readings` is by container id."""

    tree: CgroupTree | None
    readings: dict[str, CgroupReading]
    sandboxes: Container[str] = ()  # Those that an earlier scan recognised.
    written: Container[str] | None = None  # The only containers that can have changed since the last scan, if known.

    def may_have_changed(self, container_id: str) -> bool:
        return self.written is None or container_id in self.written

    def as_a_whole(self) -> "ScanContext":
        return replace(self, written=None)


def read_context(source: SourceReader, before: ScanContext, sandboxes: set[str], is_light: bool) -> ScanContext:
    """Nothing about a sandbox matters, so one that was found `before` is never read again."""
    found = before.tree.containers if before.tree else ()
    leaves = {one.folder for one in found if one.id in sandboxes and not one.descendants}
    tree = read_cgroup_tree(source, leaves, before.tree)
    readings = read_containers(source, tree, before.readings, sandboxes, is_light) if tree else {}
    return ScanContext(tree, readings, sandboxes)


def patch_context(
    source: SourceReader, before: ScanContext, sandboxes: set[str], folders: Set[str]
) -> ScanContext | None:
    """After writes to files in these `folders` alone. `None` if every cgroup has to be looked at."""
    written = read_written_containers(source, before.tree, folders) if before.tree else None
    return ScanContext(before.tree, before.readings | written, sandboxes, written.keys()) if written else None
