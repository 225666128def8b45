"""How a node is built and set up, as text that can be compared with another node's."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

from cpumodel.cpuset import CpuSet
from cpumodel.document import NodeDocument
from cpumodel.text import counted
from cpumodel.topology import MACHINE_KINDS, Topology

NOT_SET = "not set"
OPTION, KERNEL_ARGUMENT = "policy option", "kernel argument"


class Traits(NamedTuple):
    """`families` hold the traits that a node may have any number of, by name; `None` where they are unknown."""

    single: dict[str, str | None]
    families: dict[str, dict[str, str] | None]


class Trait(Struct, frozen=True):
    """`values` has one for each node, or null where it is unknown. So is `differs` then."""

    name: str
    values: list[str | None]
    differs: bool | None


class ComparedNode(Struct, frozen=True):
    name: str
    simulated: bool
    observed_at: datetime


class Comparison(Struct, frozen=True):
    nodes: list[ComparedNode]
    traits: list[Trait]


def traits_of(document: NodeDocument) -> Traits:
    """Those that the nodes of one pool should have in common."""
    topology = document.topology
    kubelet = next((manager for manager in document.managers if manager.name == "kubelet"), None)
    # The options come from the same file as the topology policy, which is never empty.
    is_configured = kubelet is not None and kubelet.topology_policy is not None
    options = {
        name: value.lower()
        for manager in document.managers
        for name, value in manager.options.items()
        if value.lower() != "false"
    }
    single = {
        "SMT": _smt(topology) if topology and topology.cores else None,
        "NUMA layout": _numa_layout(topology) if topology and topology.numa and topology.cores else None,
        "CPU managers": _managers(document),
        "reserved CPUs": _reserved(document),
        "topology policy": kubelet.topology_policy if kubelet else None,
    }
    return Traits(single, {OPTION: options if is_configured else None, KERNEL_ARGUMENT: document.kernel_args})


def tabulate(nodes: Sequence[Traits]) -> Iterator[tuple[str, list[str | None]]]:
    """Each trait that any of the nodes has, with every node's value."""
    for name in nodes[0].single:
        yield name, [node.single[name] for node in nodes]
    for family in nodes[0].families:
        members = [node.families[family] for node in nodes]
        names = sorted({name for known in members for name in known or ()})
        for name in names:
            yield (
                f"{family} {name}",
                [None if known is None else known.get(name, NOT_SET) or "set" for known in members],
            )
        if not names:
            yield f"{family}s", [None if known is None else "none" for known in members]


def compare_nodes(documents: Sequence[NodeDocument]) -> Comparison:
    """With some more traits, which follow from the others too often to be told apart in a pool."""
    shared = [traits_of(document) for document in documents]
    whole = [Traits(_hardware(d.topology) | t.single, t.families) for d, t in zip(documents, shared, strict=True)]
    return Comparison(
        [ComparedNode(document.name, document.simulated, document.observed_at) for document in documents],
        [Trait(name, values, None if None in values else len(set(values)) > 1) for name, values in tabulate(whole)],
    )


def _hardware(topology: Topology | None) -> dict[str, str | None]:
    names = ("online CPUs", "offline CPUs", "isolated CPUs", "CPUs of each NUMA node", "L3 caches")
    if topology is None:
        return dict.fromkeys(names)
    sets = map(_listed, (topology.online, topology.offline, topology.isolated))
    numa = "; ".join(str(node.cpus) for node in topology.numa)
    return dict(zip(names, (*sets, numa or None, str(len(topology.l3)) if topology.l3 else None), strict=True))


def _listed(cpus: CpuSet | None) -> str | None:
    return None if cpus is None else str(cpus) or "none"


@lru_cache(maxsize=MACHINE_KINDS)
def _smt(topology: Topology) -> str:
    threads = max(len(core.cpus) for core in topology.cores)
    return "off" if threads == 1 else f"{threads} threads a core"


@lru_cache(maxsize=MACHINE_KINDS)
def _numa_layout(topology: Topology) -> str:
    """In cores, so that turning SMT off is one difference and not two."""
    cores = [core.cpus.bits for core in topology.cores]
    sizes = Counter(len([core for core in cores if core & node]) for node in (one.cpus.bits for one in topology.numa))
    nodes = (f"{counted(number, 'NUMA node')} of {counted(size, 'core')}" for size, number in sorted(sizes.items()))
    return f"{counted(len(topology.sockets), 'socket')}, {' and '.join(nodes)}"


def _managers(document: NodeDocument) -> str | None:
    if not document.managers or any(m.name == "kubelet" and m.policy is None for m in document.managers):
        return None
    return ", ".join(f"{manager.name} {manager.policy or ''}".strip() for manager in document.managers)


def _reserved(document: NodeDocument) -> str | None:
    sets = [pool.cpus for pool in document.pools if pool.role == "reserved"]
    if None in sets or not (sets or document.grants_known):
        return None
    return _listed(CpuSet.union(filter(None, sets)))
