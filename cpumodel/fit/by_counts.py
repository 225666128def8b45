"""Fit under the managers whose choice of CPUs is not predicted: each has its own way of being asked for them."""

from typing import NamedTuple

from cpumodel.allocator.admission import peak
from cpumodel.allocator.errors import UnpredictableError
from cpumodel.document import Pool
from cpumodel.fit.demand import Demand
from cpumodel.managers.cmk.books import RESOURCES as CMK_RESOURCES
from cpumodel.managers.koordinator.books import QOS_LABEL

WHY_NOT_ASKED = {
    "dra": "the pod has no ResourceClaim for dra.cpu",
    "cmk": f"the pod does not request {CMK_RESOURCES['exclusive']}",
    "koordinator": f"the pod does not have whole CPUs and the label {QOS_LABEL} set to LSE or LSR",
    "nri": "the pod is not Guaranteed with whole CPUs",
}


class Count(NamedTuple):
    """What a pod needs of one pool, and what the pool has free, in `unit`s."""

    pool: Pool
    needed: int
    free: int
    unit: str

    @property
    def replicas(self) -> int:
        return self.free // self.needed


def count_for(demand: Demand, pools: list[Pool]) -> Count | None:
    """`None` if the pod asks nothing of these pools. A count of CPUs takes any of them, and a manifest needs all."""
    counts = [count for pool in pools if (count := _count(demand, pool))]
    if not counts:
        return None
    return (max if demand.is_count else min)(counts, key=lambda count: count.replicas)


def _count(demand: Demand, pool: Pool) -> Count | None:
    capacity, needed, in_cores = pool.capacity, _needed(demand, pool), pool.manager == "cmk"
    if not needed:
        return None
    free = None if capacity is None else capacity.free_cores if in_cores else capacity.free
    if capacity is None or free is None:
        raise UnpredictableError(f"the free CPUs of the pool {pool.manager}/{pool.name} are unknown")
    if in_cores and demand.is_count and free:  # CMK hands out whole cores only.
        needed = -(-needed * free // (capacity.free or free))
    return Count(pool, needed, free, "core" if in_cores else "CPU")


def _needed(demand: Demand, pool: Pool) -> int:
    pod = demand.pod
    if demand.is_count or pool.manager == "nri":
        return demand.exclusive_cpus
    if pool.manager == "cmk":
        return demand.cmk_cores(pool.name)
    if pool.manager == "dra":
        if None in demand.claimed.values():
            raise UnpredictableError("the manifest does not say how many CPUs the pod's ResourceClaims hold")
        return sum(cpus or 0 for cpus in demand.claimed.values())
    millicores = peak((container.kind, container.asked_millicores or 0) for container in pod.containers)
    return millicores // 1000 if pod.labels.get(QOS_LABEL) in ("LSE", "LSR") and millicores % 1000 == 0 else 0
