"""How much more a kubelet would admit."""

from collections.abc import Sequence
from functools import lru_cache

from cpumodel.allocator.admission import Kubelet, Need
from cpumodel.allocator.errors import AllocationError
from cpumodel.allocator.hints import Hints
from cpumodel.cpuset import NO_CPUS, CpuSet

_MOST_NODES_WITHOUT_DEFECT = 4  # With more, distributed allocation can fail although CPUs are free.


def largest_fit(kubelet: Kubelet) -> int:
    """The largest single container."""
    policy, most, step = kubelet.policy, len(kubelet.free), 1
    if policy.whole_cores:
        most, step = kubelet.physical, kubelet.machine.per_core
    if policy.topology == "single-numa-node":
        most = min(most, max(_free_by_node(kubelet)))
    hints = Hints(kubelet.machine, policy, kubelet.free) if policy.topology == "restricted" else None
    sizes = (count for count in range(most - most % step, 0, -step) if hints is None or hints.is_aligned(count))
    if _may_not_add_up(kubelet):
        sizes = (count for count in sizes if admits(kubelet, [Need("", "app", count)]))
    return next(sizes, 0)


def admits(kubelet: Kubelet, needs: Sequence[Need]) -> bool:
    try:
        kubelet.admit(needs)
    except AllocationError:
        return False
    return True


def replicas(kubelet: Kubelet, needs: Sequence[Need], most: int) -> int:
    """How many such pods it would admit one after the other, up to `most`."""
    pinned = [need for need in needs if need.cpus]
    if not pinned:
        return most
    if len(pinned) == 1 and (counted := _by_counting(kubelet, pinned[0].cpus)) is not None:
        return min(most, counted)
    if alike := _tidied(kubelet):
        return min(most, _remembered(alike, tuple(pinned), len(alike.free)))
    return _one_by_one(kubelet, pinned, most)


def _one_by_one(kubelet: Kubelet, needs: Sequence[Need], most: int) -> int:
    for admitted in range(most):
        try:
            kubelet = kubelet.less(CpuSet.union(kubelet.admit(needs).values()))
        except AllocationError:
            return admitted
    return most


_remembered = lru_cache(maxsize=4096)(_one_by_one)


def _tidied(kubelet: Kubelet) -> Kubelet | None:
    """One that admits the same pods, and that many nodes have in common. `None` where the cores' ids matter."""
    policy = kubelet.policy
    if policy.across_cores or policy.by_uncore or (policy.whole_cores and kubelet.physical < len(kubelet.free)):
        return None
    free = kubelet.machine.tidied(kubelet.free)
    return None if free is None else Kubelet(kubelet.machine, policy, NO_CPUS, free)


def _by_counting(kubelet: Kubelet, count: int) -> int | None:
    """Where it does not matter which CPUs each pod gets. `None` where it may."""
    policy, machine = kubelet.policy, kubelet.machine
    if not machine.is_even or _may_not_add_up(kubelet) or (policy.whole_cores and kubelet.physical < len(kubelet.free)):
        return None
    if policy.whole_cores and count % machine.per_core:
        return 0
    if not policy.demands_alignment:
        return len(kubelet.free) // count
    fits_one_node = count <= machine.numa_sizes[0]
    if policy.topology == "single-numa-node" or (fits_one_node and not policy.by_socket):
        return sum(free // count for free in _free_by_node(kubelet))
    return None


def _free_by_node(kubelet: Kubelet) -> list[int]:
    return [(node.bits & kubelet.free.bits).bit_count() for node in kubelet.machine.numa.values()]


def _may_not_add_up(kubelet: Kubelet) -> bool:
    machine = kubelet.machine
    return kubelet.policy.across_numa and (len(machine.numa) > _MOST_NODES_WITHOUT_DEFECT or not machine.is_even)
