"""The topology manager's choice of NUMA nodes, when CPUs are the only resource that it aligns."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import combinations

from cpumodel.allocator.effort import Effort
from cpumodel.allocator.errors import TopologyAffinityError, UnpredictableError
from cpumodel.allocator.machine import Machine
from cpumodel.allocator.policy import Policy
from cpumodel.cpuset import NO_CPUS, CpuSet

Hint = tuple[int, ...]  # NUMA ids, highest first, so that hints of one size compare as their bit masks do.


def hint_for(machine: Machine, policy: Policy, free: CpuSet, count: int, reusable: CpuSet = NO_CPUS) -> Hint | None:
    """What `Hints.chosen` gives, but quickly in the usual case: the first node that has the CPUs."""
    if policy.topology == "none":
        return None
    if not _is_by_distance(machine, policy):
        reused, usable = reusable.bits, free.bits | reusable.bits
        for node, cpus in machine.numa.items():
            if (cpus.bits & usable).bit_count() >= count and cpus.bits & reused == reused:
                return (node,)
    return Hints(machine, policy, free, reusable).chosen(count)


def _is_by_distance(machine: Machine, policy: Policy) -> bool:
    return policy.prefers_closest and policy.topology != "single-numa-node" and len(machine.numa) > 2


class Hints:
    """A hint is a set of nodes with enough CPUs. It must include the nodes of an init container's `reusable` ones."""

    def __init__(self, machine: Machine, policy: Policy, free: CpuSet, reusable: CpuSet = NO_CPUS) -> None:
        self._machine, self._policy, self._effort = machine, policy, Effort()
        usable = free.bits | reusable.bits
        self._free = {node: (cpus.bits & usable).bit_count() for node, cpus in machine.numa.items()}
        self._reused = [node for node, cpus in machine.numa.items() if cpus & reusable] if reusable else []

    def chosen(self, count: int) -> Hint | None:
        """The hint that the policy passes on, or `None` for no preference."""
        if self._policy.topology == "none":
            return None
        if self._policy.demands_alignment and not self.is_aligned(count):
            most = 1 if self._policy.topology == "single-numa-node" else self._fewest(count)
            raise TopologyAffinityError(count, most, self._free, self._reused)
        for preferred_only in (True, False):
            for size in range(self._fewest(count), len(self._free) + 1):
                if best := self._best_of(self._preferred(count, size) if preferred_only else self.of_size(count, size)):
                    return best
        return None

    def is_aligned(self, count: int) -> bool:
        """Whether `restricted` or `single-numa-node` would admit it."""
        if self._policy.topology == "single-numa-node":
            return len(self._reused) <= 1 and max(map(self._free.__getitem__, self._reused or self._free)) >= count
        return any(self.of_size(count, self._fewest(count))) or any(self._roomy_sockets(count))

    def of_size(self, count: int, size: int, among: Iterable[int] | None = None) -> Iterator[Hint]:
        """In the order of their bit masks."""
        nodes = sorted(self._free if among is None else among)
        if set(self._reused) <= set(nodes):
            optional = [node for node in nodes if node not in self._reused]
            lacking = count - sum(self._free[node] for node in self._reused)
            for others in self._subsets(optional, size - len(self._reused), lacking):
                yield tuple(sorted((*others, *self._reused), reverse=True))

    def is_preferred(self, count: int, hint: Hint) -> bool:
        if len(hint) == self._fewest(count):
            return True
        cpus = CpuSet.union(self._machine.numa[node] for node in hint)
        touched = sum(bool(socket & cpus) for socket in self._machine.sockets.values())
        return self._policy.by_socket and touched == self._fewest_sockets(count)

    def _fewest(self, count: int) -> int:
        """By the nodes' whole sizes, so reserved and used CPUs count."""
        return min(bisect_left(self._machine.numa_totals, count) + 1, len(self._free))

    def _fewest_sockets(self, count: int) -> int:
        return math.ceil(self._fewest(count) / max(1, len(self._free) // len(self._machine.sockets)))

    def _preferred(self, count: int, size: int) -> Iterator[Hint]:
        if size == self._fewest(count):
            yield from self.of_size(count, size)
            return
        for nodes in self._roomy_sockets(count):
            yield from (hint for hint in self.of_size(count, size, nodes) if self.is_preferred(count, hint))

    def _roomy_sockets(self, count: int) -> Iterator[list[int]]:
        """Under align-by-socket, the nodes of each set of as few sockets as the size needs, if it has the CPUs."""
        if not self._policy.by_socket or len(self._free) <= len(self._machine.sockets):
            return
        number = self._fewest_sockets(count)
        if sum(sorted((free for free, _ in self._sockets), reverse=True)[:number]) < count:
            return
        for sockets in combinations(self._sockets, number):
            self._effort.spend()
            nodes = [node for _, its_nodes in sockets for node in its_nodes]
            if sum(free for free, _ in sockets) >= count and set(self._reused) <= set(nodes):
                yield nodes

    @cached_property
    def _sockets(self) -> list[tuple[int, list[int]]]:
        """Each one's free CPUs and nodes."""
        numa, sockets = self._machine.numa, self._machine.sockets.values()
        members = ([node for node, cpus in numa.items() if cpus <= socket] for socket in sockets)
        return [(sum(self._free[node] for node in nodes), nodes) for nodes in members if nodes]

    def _subsets(self, nodes: list[int], size: int, lacking: int) -> Iterator[Hint]:
        self._effort.spend()
        if not 0 <= size <= len(nodes) or sum(sorted(map(self._free.__getitem__, nodes))[::-1][:size]) < lacking:
            return
        if size == 0:
            yield ()
        for index in range(size - 1, len(nodes) if size else -1):
            highest = nodes[index]
            yield from (
                (highest, *rest) for rest in self._subsets(nodes[:index], size - 1, lacking - self._free[highest])
            )

    def _best_of(self, hints: Iterator[Hint]) -> Hint | None:
        policy, distances = self._policy, self._machine.distances
        if _is_by_distance(self._machine, policy):
            if distances is None:
                raise UnpredictableError("the distances between the NUMA nodes are unknown")
            return min(hints, key=lambda hint: (sum(distances[a][b] for a in hint for b in hint), hint), default=None)
        # Only hints that were gathered socket by socket are out of order.
        return min(hints, default=None) if policy.by_socket else next(hints, None)
