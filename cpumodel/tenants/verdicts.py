"""The verdict on one of a tenant's own pods."""

from collections.abc import Iterator

from msgspec.structs import replace

from cpumodel.cpuset import CpuSet
from cpumodel.document import TrackedNode
from cpumodel.objects import ClusterObjects
from cpumodel.tenants.nodes import node_for
from cpumodel.tenants.tenant import OTHERS, Tenant
from cpumodel.verdict.judge import judge_pod, reworded
from cpumodel.verdict.shapes import Neighbour, PodVerdict


def verdict_for(
    tenant: Tenant, node: TrackedNode, objects: ClusterObjects, namespace: str, name: str
) -> PodVerdict | None:
    """Whether the pod is alone takes the whole node to tell. Every word comes from the part that the tenant sees."""
    whole = judge_pod(node, objects, namespace, name)
    seen = judge_pod(node_for(tenant, node), objects, namespace, name)
    if whole is None or seen is None:
        return None
    neighbours = whole.neighbours and list(_neighbours_for(tenant, whole.neighbours))
    return reworded(replace(seen, alone=whole.alone, neighbours=neighbours))


def _neighbours_for(tenant: Tenant, neighbours: list[Neighbour]) -> Iterator[Neighbour]:
    """The others are one neighbour for each thing that they share, pinned or not."""
    for shares, exclusive in dict.fromkeys((one.shares, one.exclusive) for one in neighbours):
        alike = [one for one in neighbours if (one.shares, one.exclusive) == (shares, exclusive)]
        yield from (one for one in alike if one.namespace in tenant.namespaces)
        if cpus := CpuSet.union(one.cpus for one in alike if one.namespace not in tenant.namespaces):
            yield Neighbour(subject=OTHERS, namespace=None, pod=None, exclusive=exclusive, shares=shares, cpus=cpus)
