"""What a container's cgroups enforce, and which processes they hold."""

import re
from collections.abc import Container, Mapping, Set

from msgspec import Struct
from msgspec.structs import replace

from cpumodel.cpuset import CpuSet
from cpumodel.text import excerpt
from nodeagent.readers.cgroup_tree import CgroupTree, FoundContainer
from nodeagent.readers.source import SourceReader

_PROCESS_LIST_BYTES = 2**20
# A v1 hierarchy mounted with `noprefix` drops `cpuset.`, and the oldest kernels have no effective set.
_V1_EFFECTIVE = ("cpuset.effective_cpus", "effective_cpus", "cpuset.cpus", "cpus")
_V2_EFFECTIVE = ("cpuset.cpus.effective",)


class CgroupReading(Struct, frozen=True, cache_hash=True):
    """`folder` is where the runtime set the cpuset. A pid is 0 when it is in another PID namespace."""

    folder: str
    pids: tuple[int, ...]
    populated: bool
    enforced: CpuSet | None
    has_own_cpuset: bool


def read_containers(
    source: SourceReader,
    tree: CgroupTree,
    known: Mapping[str, CgroupReading],
    sandboxes: Container[str],
    is_light: bool,
) -> dict[str, CgroupReading]:
    """A `known` reading stands if it is a sandbox's or its files are the same.

    For a light scan it is enough that the container's cpuset and processes are as they were.
    """
    readings = {}
    unchanged = _unchanged(source, tree, {one: known[one] for one in known if one not in sandboxes}, is_light)
    for found in tree.containers:
        reading = known.get(found.id)
        stands = found.id in sandboxes or found.id in unchanged
        if not (reading and (stands or (is_light and _still_holds(source, tree, found, reading)))):
            reading = _read_container(source, tree, found)
        if reading:
            readings[found.id] = reading
    # From a PID namespace of its own, the agent sees every v1 cgroup but its own as empty, even the root with its
    # kernel threads. That a cgroup exists is then the only sign that its container runs.
    if (
        tree.is_v1
        and sum(reading.populated for reading in readings.values()) <= 1
        and not source.parsed(f"{tree.top}/cgroup.procs", parse_pids, _PROCESS_LIST_BYTES)
    ):
        return {container: replace(reading, populated=True) for container, reading in readings.items()}
    return readings


def read_written_containers(
    source: SourceReader, tree: CgroupTree, folders: Set[str]
) -> dict[str, CgroupReading] | None:
    """Those whose `folders` were written to. `None` if the writes may bear on any other."""
    written = [
        found for found in tree.containers if found.folder in folders or not folders.isdisjoint(found.descendants)
    ]
    if not folders <= {folder for found in written for folder in (found.folder, *found.descendants)}:
        return None
    quiet = SourceReader(source.root, "")  # A failure is told by the reading that follows.
    # A partition takes its CPUs from all the other cgroups.
    if any(quiet.parsed(f"{folder}/cpuset.cpus.partition", _is_partition) for folder in folders):
        return None
    readings = {found.id: _read_container(quiet, tree, found) for found in written}
    # An empty list of processes has a meaning only beside the others.
    sound = {container: reading for container, reading in readings.items() if reading and reading.pids}
    return sound if len(sound) == len(written) and not quiet.failures else None


def _unchanged(source: SourceReader, tree: CgroupTree, known: Mapping[str, CgroupReading], is_light: bool) -> set[str]:
    """The ids of the plain v2 containers whose files say, byte for byte, what a reading of them holds."""
    plain = {
        found.id: reading
        for found in (() if tree.is_v1 else tree.containers)
        if (reading := known.get(found.id))
        and reading.folder == found.folder
        and reading.pids
        and not found.descendants
    }
    folders = [reading.folder.removeprefix(f"{tree.top}/") for reading in plain.values()]
    names = ["cgroup.procs", *_V2_EFFECTIVE, *([] if is_light else ["cpuset.cpus"])]
    files = (source.root.skim(tree.top, folders, name) for name in names)
    return {
        container
        for (container, reading), *texts in zip(plain.items(), *files, strict=True)
        if reading.enforced and texts == _as_the_kernel_writes(reading)[: len(names)]
    }


def _as_the_kernel_writes(reading: CgroupReading) -> list[bytes]:
    cpus = f"{reading.enforced}\n".encode()
    return [b"%d\n" * len(reading.pids) % reading.pids, cpus, cpus if reading.has_own_cpuset else b"\n"]


def _still_holds(source: SourceReader, tree: CgroupTree, container: FoundContainer, reading: CgroupReading) -> bool:
    if not (reading.pids and container.descendants in ([], [reading.folder])):
        return False
    quiet = SourceReader(source.root, "")  # A failure is told by the reading that follows.
    pids = quiet.parsed(f"{reading.folder}/cgroup.procs", parse_pids, _PROCESS_LIST_BYTES)
    return tuple(pids or ()) == reading.pids and _effective_cpus(quiet, tree, reading.folder) == reading.enforced


def _read_container(source: SourceReader, tree: CgroupTree, container: FoundContainer) -> CgroupReading | None:
    """`None` when the cgroup vanished in mid-read."""
    failures = source.failures
    pids = {
        folder: source.parsed(f"{folder}/cgroup.procs", parse_pids, _PROCESS_LIST_BYTES) or []
        for folder in (container.folder, *container.descendants)
    }
    # A list that cannot be read must not make the container look finished.
    populated = any(pids.values()) or source.failures > failures
    if not populated and not tree.is_v1:
        populated = source.parsed(f"{container.folder}/cgroup.events", _parse_populated) or source.failures > failures
    own = _own_folder(source, container, pids)
    counted = [folder for folder in pids if folder == own or folder.startswith(f"{own}/") or pids[folder]]
    sets = [_effective_cpus(source, tree, folder) for folder in counted]
    if source.subfolders(container.folder) is None and source.failures == failures:
        return None
    enforced = None if None in sets else CpuSet.union(cpus for cpus in sets if cpus)
    if tree.is_v1:
        has_own_cpuset = sets[0] != _effective_cpus(source, tree, container.folder.rpartition("/")[0])
    else:
        has_own_cpuset = _requests_cpus(source, own)
    return CgroupReading(own, tuple(pid for some in pids.values() for pid in some), populated, enforced, has_own_cpuset)


def parse_pids(text: str) -> list[int]:
    words = text.split()
    if not all(word.isascii() and word.isdigit() and len(word) < 10 for word in words):
        raise ValueError(f"{excerpt(text)} is not a list of process ids")
    return [int(word) for word in words]


def _own_folder(source: SourceReader, container: FoundContainer, pids: dict[str, list[int]]) -> str:
    """crun runs the container in a child of its scope, whose own cpuset may be wider or empty."""
    if pids[container.folder] or not container.descendants:
        return container.folder
    children = [folder for folder in container.descendants if folder.rpartition("/")[0] == container.folder]
    if f"{container.folder}/container" in children:
        return f"{container.folder}/container"
    # An annotation can rename that child.
    if len(children) == 1 and not _requests_cpus(source, container.folder):
        return children[0]
    return container.folder


def _requests_cpus(source: SourceReader, folder: str) -> bool:
    return bool(source.parsed(f"{folder}/cpuset.cpus", CpuSet.parse))


def _effective_cpus(source: SourceReader, tree: CgroupTree, folder: str) -> CpuSet | None:
    """Where the controller is not enabled, the nearest ancestor that has the file governs."""
    failures = source.failures
    while folder.startswith(tree.top):
        for file in _V1_EFFECTIVE if tree.is_v1 else _V2_EFFECTIVE:
            cpus = source.parsed(f"{folder}/{file}", _parse_effective)
            if cpus is not None or source.failures > failures:
                return cpus
        folder = folder.rpartition("/")[0]
    return None


def _is_partition(text: str) -> bool:
    return text.startswith(("root", "isolated"))


def _parse_effective(text: str) -> CpuSet:
    if not text:  # The kernel writes the empty set as a newline.
        raise ValueError("it is empty")
    return CpuSet.parse(text)


def _parse_populated(text: str) -> bool:
    match = re.search(r"^populated ([01])\s*$", text, re.MULTILINE)
    if not match:
        raise ValueError("it does not say whether the cgroup is populated")
    return match[1] == "1"
