"""The ids by which the kubelet groups CPUs, and the distances between NUMA nodes."""

from collections import defaultdict

from cpumodel.cpuset import CpuSet
from cpumodel.facts.numbering import Numbering
from cpumodel.limits import MAX_NUMA_NODES
from cpumodel.topology import Group, Topology
from nodeagent.readers.source import SourceReader
from nodeagent.readers.sysfs import CPU_FOLDER, NODE_FOLDER, numbered_folders, parse_number
from nodeagent.readers.topology import read_l3
from nodeagent.roots.base import HostRoot


def read_numbering(root: HostRoot, topology: Topology) -> Numbering:
    source = SourceReader(root, "")  # Without these files the topology's own groups stand.
    numa = {cpu: node.id for node in topology.numa for cpu in node.cpus}
    cores: dict[tuple[int | None, int, int], list[int]] = defaultdict(list)
    sockets: dict[int, list[int]] = defaultdict(list)
    for cpu in topology.online:
        folder = f"{CPU_FOLDER}/cpu{cpu}/topology"
        package, core = (source.parsed(f"{folder}/{file}", parse_number) for file in ("physical_package_id", "core_id"))
        if package is None or core is None:
            cores.clear()
            sockets.clear()
            break
        cores[numa.get(cpu), package, core].append(cpu)
        sockets[package].append(cpu)
    by_core = [CpuSet.of(cpus) for cpus in cores.values()]
    by_socket = [Group(package, CpuSet.of(cpus)) for package, cpus in sockets.items()]
    cache = read_l3(source, topology.online.first)
    return Numbering(
        cores=by_core if by_core and by_core != [core.cpus for core in topology.cores] else None,
        sockets=by_socket if by_socket and by_socket != topology.sockets else None,
        has_l3_ids=cache is None or cache[0] is not None,
        distances=_distances(source, topology) if 2 < len(topology.numa) <= MAX_NUMA_NODES else None,
    )


def _distances(source: SourceReader, topology: Topology) -> list[list[int]] | None:
    """A node's file has a column for every node, also for those without CPUs."""
    columns, wanted = numbered_folders(source, NODE_FOLDER, "node"), [node.id for node in topology.numa]
    distances = []
    for node in wanted:
        row = source.parsed(f"{NODE_FOLDER}/node{node}/distance", _parse_row)
        if row is None or len(row) != len(columns) or not set(wanted) <= set(columns):
            return None
        distances.append([row[columns.index(other)] for other in wanted])
    return distances


def _parse_row(text: str) -> list[int]:
    return [abs(parse_number(word)) for word in text.strip("\0").split()]
