"""A grant spans more NUMA nodes than its size needs, or lies apart from its memory or devices."""

import shlex
from collections.abc import Iterator
from itertools import accumulate

from cpumodel.allocator.policy import is_on
from cpumodel.cpuset import CpuSet
from cpumodel.document import Container, Finding, Unchecked
from cpumodel.rules.common import grant_key, unchecked_for, unknown_grants
from cpumodel.state import NodeState
from cpumodel.text import counted, cpus_phrase, listed
from cpumodel.topology import Topology

CODE = "numa-misaligned"
_DISTRIBUTING = ("distribute-cpus-across-numa", "distribute-cpus-across-cores")


def check(state: NodeState) -> Iterator[Finding | Unchecked]:
    topology = state.report.topology
    if topology and len(topology.numa) < 2:
        return
    yield from unknown_grants(CODE, state, needs_topology=True)
    if topology is None:
        return
    doubtful = []
    for container in state.pinned:
        grant = state.owned_by(container) & topology.online
        nodes = sorted(node.id for node in topology.numa if node.cpus.meets(grant))
        needed = _nodes_needed(state, topology, container, grant) if len(nodes) > 1 else len(nodes)
        faults = [f"{counted(needed, 'NUMA node')} would hold them"] if needed and needed < len(nodes) else []
        faults += _remote_parts(state, topology, container, nodes) if nodes else []
        if faults:
            yield _finding(container, grant, nodes, faults)
        elif needed is None:
            doubtful.append(container)
    yield from unchecked_for(CODE, "the manager's options or its exclusive pool are unknown", state, doubtful)


def _nodes_needed(state: NodeState, topology: Topology, container: Container, grant: CpuSet) -> int | None:
    """On an empty machine. 0 where the manager was told to spread it, and `None` where that is unknown."""
    manager = "kubelet" if container.manager == "openshift" else container.manager
    if manager == "kubelet":
        config = state.report.kubelet_config
        if config is None:
            return None
        is_on_one_socket = any(grant <= socket.cpus for socket in topology.sockets)
        if any(is_on(config.options, name) for name in (*_DISTRIBUTING, *["align-by-socket"] * is_on_one_socket)):
            return 0
    pools = [pool.cpus for pool in state.pools if pool.manager == manager and pool.role == "exclusive"]
    if not pools or None in pools:
        return None
    grantable = CpuSet.union(filter(None, pools)) | grant
    totals = accumulate(sorted((len(node.cpus & grantable) for node in topology.numa), reverse=True))
    return next((count for count, total in enumerate(totals, start=1) if total >= len(grant)), 0)


def _remote_parts(state: NodeState, topology: Topology, container: Container, nodes: list[int]) -> Iterator[str]:
    cgroup, listing = state.cgroup_of(container), state.report.pod_resources
    parts = {"its memory is": (cgroup.memory_nodes if cgroup else None) or container.memory_nodes or []}
    for one in listing.containers if listing else ():
        if (one.namespace, one.pod, one.name) == (container.namespace, container.pod, container.name):
            parts |= {f"its {name} devices are": where for name, where in sorted(one.device_nodes.items())}
    for part, where in parts.items():
        # A node without CPUs, such as high-bandwidth memory, may well be the nearest one.
        if where and set(where).isdisjoint(nodes) and set(where) <= {node.id for node in topology.numa}:
            yield f"{part} on {_nodes_phrase(where)}"


def _nodes_phrase(nodes: list[int]) -> str:
    return f"NUMA node{'s' * (len(nodes) > 1)} {listed([str(node) for node in nodes], most=8)}"


def _finding(container: Container, grant: CpuSet, nodes: list[int], faults: list[str]) -> Finding:
    folder = shlex.quote(container.cgroup or "/sys/fs/cgroup")
    return Finding(
        code=CODE,
        key=grant_key(container),
        severity="info",
        title="A grant is not aligned to NUMA nodes",
        cpus=grant,
        subjects=[container.subject],
        message=f"{container.subject} holds {cpus_phrase(grant)} on {_nodes_phrase(nodes)}, "
        f"but {', and '.join(faults)}.",
        remedy="Remote memory and devices add latency. Recreate the pod when one NUMA node has room. To have such "
        "pods refused instead, use the topology policy single-numa-node or restricted, and the Static memory manager.",
        confirm=f"grep . /sys/devices/system/node/node*/cpulist {folder}/cpuset.cpus {folder}/cpuset.mems",
    )
