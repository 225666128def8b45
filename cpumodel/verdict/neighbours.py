"""Who else may run on some CPUs, on their cores, and under their L3 caches."""

from collections.abc import Iterator, Sequence

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.document import Container, NodeDocument
from cpumodel.topology import Group
from cpumodel.verdict.pinning import finding_on, runs_on
from cpumodel.verdict.shapes import Closeness, Neighbour


def neighbours_of(document: NodeDocument, cpus: CpuSet, others: Sequence[Container]) -> list[Neighbour]:
    """The closest first, and among those the pinned."""
    rings: dict[Closeness, CpuSet] = {"cpu": cpus}
    if topology := document.topology:
        rings |= {"core": _around(cpus, topology.cores), "l3": _around(cpus, topology.l3)}
    found = [neighbour for other in others for neighbour in _closest(document, other, rings)]
    return sorted(found, key=lambda one: (list(rings).index(one.shares), not one.exclusive, one.subject))


def may_be_on(document: NodeDocument, other: Container, cpus: CpuSet) -> bool:
    """For a container that cannot be named a neighbour, and cannot be ruled out either."""
    reach = runs_on(document, other)
    return other.running is not False and (reach is None or (_is_doubtful(document, other) and bool(reach & cpus)))


def _closest(document: NodeDocument, other: Container, rings: dict[Closeness, CpuSet]) -> Iterator[Neighbour]:
    if not other.running or _is_doubtful(document, other):
        return
    reach = runs_on(document, other) or NO_CPUS
    for shares, ring in rings.items():
        if cpus := reach & ring:
            yield Neighbour(
                subject=other.subject,
                namespace=other.namespace,
                pod=other.pod,
                exclusive=other.exclusive,
                shares=shares,
                cpus=cpus,
            )
            return


def _is_doubtful(document: NodeDocument, other: Container) -> bool:
    """A cgroup with no name and no place may be a sandbox."""
    return not (other.name or other.declared or finding_on(document, other, ["exclusive-overlap"]))


def _around(cpus: CpuSet, groups: list[Group]) -> CpuSet:
    return CpuSet.union(group.cpus for group in groups if group.cpus & cpus)
