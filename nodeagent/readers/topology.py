"""Sockets, NUMA nodes, L3 caches and cores, from sysfs."""

from collections.abc import Callable

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.topology import Group, Topology
from nodeagent.readers.core_kinds import read_core_kinds
from nodeagent.readers.isolation import read_isolation
from nodeagent.readers.source import SourceReader
from nodeagent.readers.sysfs import CPU_FOLDER, NODE_FOLDER, numbered_folders, parse_number, parse_some_cpus, parse_word

# Newest name first; old kernels have only the masks.
_CORE_FILES = ("core_cpus_list", "thread_siblings_list", "core_cpus", "thread_siblings")
_SOCKET_FILES = ("package_cpus_list", "core_siblings_list", "package_cpus", "core_siblings")

_Member = tuple[int | None, CpuSet]  # A group's id, where the kernel gives one, and its CPUs.


def read_topology(source: SourceReader) -> Topology | None:
    listed = numbered_folders(source, CPU_FOLDER, "cpu")
    try:
        folders = CpuSet.of(listed)
    except ValueError as error:
        source.fail(CPU_FOLDER, str(error))
        return None
    online = source.parsed(f"{CPU_FOLDER}/online", parse_some_cpus)
    if source.failures:
        return None
    online = online or CpuSet.of(cpu for cpu in folders if _is_online(source, cpu))
    if not online:
        return None
    present = source.parsed(f"{CPU_FOLDER}/present", parse_some_cpus) or folders
    isolated, nohz_full = read_isolation(source, online)
    return Topology(
        online=online,
        offline=present - online,
        sockets=_sockets(source, online),
        numa=_numa_nodes(source, online),
        l3=_groups(online, lambda cpu: read_l3(source, cpu)),
        cores=_groups(online, lambda cpu: _core(source, cpu), named_by_first_cpu=True),
        kinds=read_core_kinds(source, online),
        isolated=isolated,
        nohz_full=nohz_full,
    )


def _is_online(source: SourceReader, cpu: int) -> bool:
    # A CPU that cannot be unplugged has no such file.
    return source.parsed(f"{CPU_FOLDER}/cpu{cpu}/online", parse_number) != 0


def _shared_cpus(source: SourceReader, folder: str, files: tuple[str, ...]) -> CpuSet | None:
    for file in files:
        cpus = source.parsed(f"{folder}/{file}", parse_some_cpus if file.endswith("list") else CpuSet.parse_mask)
        if cpus:
            return cpus
    return None


def _groups(online: CpuSet, member: Callable[[int], _Member | None], named_by_first_cpu: bool = False) -> list[Group]:
    """Ask one CPU of each group. Sibling lists may name offline CPUs, and the first to claim a CPU keeps it."""
    found: list[_Member] = []
    unplaced = online
    for cpu in online:
        if cpu in unplaced and (answer := member(cpu)):
            cpus = (answer[1] & unplaced) | CpuSet.of([cpu])
            found.append((cpus.first if named_by_first_cpu else answer[0], cpus))
            unplaced -= cpus
    return _numbered(found)


def _numbered(found: list[_Member]) -> list[Group]:
    """Keep the kernel's ids where they tell the groups apart, and count the groups otherwise."""
    ids = [number for number, _ in found if number is not None and number >= 0]
    usable = len(set(ids)) == len(found)
    return [Group(ids[place] if usable else place, cpus) for place, (_, cpus) in enumerate(found)]


def _core(source: SourceReader, cpu: int) -> _Member | None:
    failures = source.failures
    siblings = _shared_cpus(source, f"{CPU_FOLDER}/cpu{cpu}/topology", _CORE_FILES)
    # A kernel that names no siblings has none. One whose files are broken leaves the CPU unplaced.
    return (None, siblings or NO_CPUS) if siblings or source.failures == failures else None


def _sockets(source: SourceReader, online: CpuSet) -> list[Group]:
    def package_id(cpu: int) -> int | None:
        return source.parsed(f"{CPU_FOLDER}/cpu{cpu}/topology/physical_package_id", parse_number)

    def package(cpu: int) -> _Member:
        number = package_id(cpu)
        siblings = _shared_cpus(source, f"{CPU_FOLDER}/cpu{cpu}/topology", _SOCKET_FILES)
        if siblings is None:
            if not by_id:
                for other in online:
                    by_id.setdefault(package_id(other), []).append(other)
            siblings = CpuSet.of(by_id.get(number, ()))
        return number, siblings

    by_id: dict[int | None, list[int]] = {}
    return _groups(online, package)


def read_l3(source: SourceReader, cpu: int) -> _Member | None:
    caches = f"{CPU_FOLDER}/cpu{cpu}/cache"
    for index in reversed(numbered_folders(source, caches, "index")):
        cache = f"{caches}/index{index}"
        if source.parsed(f"{cache}/level", parse_number) != 3:
            continue
        cpus = _shared_cpus(source, cache, ("shared_cpu_list", "shared_cpu_map"))
        if cpus and source.parsed(f"{cache}/type", parse_word) != "Instruction":
            return source.parsed(f"{cache}/id", parse_number), cpus
    return None


def _numa_nodes(source: SourceReader, online: CpuSet) -> list[Group]:
    nodes = []
    unplaced = online  # Faulty firmware lists a CPU in several nodes; the lowest node keeps it.
    for number in numbered_folders(source, NODE_FOLDER, "node"):
        folder = f"{NODE_FOLDER}/node{number}"
        listed = source.parsed(f"{folder}/cpulist", CpuSet.parse) or source.parsed(
            f"{folder}/cpumap", CpuSet.parse_mask
        )
        if listed and (cpus := listed & unplaced):
            nodes.append(Group(number, cpus))
            unplaced -= cpus
    return sorted(nodes, key=lambda node: node.cpus.first)
