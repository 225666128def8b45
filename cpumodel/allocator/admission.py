"""The static policy's admission of a pod, container by container."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from cpumodel.allocator.errors import AllocationError, SmtAlignmentError
from cpumodel.allocator.hints import Hint, hint_for
from cpumodel.allocator.machine import Machine
from cpumodel.allocator.policy import Policy
from cpumodel.allocator.take import take
from cpumodel.cpuset import NO_CPUS, CpuSet


class Need(NamedTuple):
    """One container's exclusive CPUs. `kind` is `init`, `sidecar` or `app`."""

    name: str
    kind: str
    cpus: int


def peak(amounts: Iterable[tuple[str, int]]) -> int:
    """The most that a pod's containers use at once, from each one's kind and amount in the order that they start."""
    lasting = most = 0
    for kind, amount in amounts:
        if kind == "init":
            most = max(most, lasting + amount)
        else:
            lasting += amount
    return max(most, lasting)


class Kubelet(Struct, frozen=True, gc=False):
    """`free` are the CPUs that it can grant. Its methods raise `AllocationError` or `UnpredictableError`."""

    machine: Machine
    policy: Policy
    reserved: CpuSet
    free: CpuSet

    def admit(self, needs: Sequence[Need]) -> dict[str, CpuSet]:
        """`needs` are in the order of the pod's spec, init containers first."""
        grants: dict[str, CpuSet] = {}
        machine, policy, free, reusable, hint = self.machine, self.policy, self.free, NO_CPUS, None
        if policy.is_pod_scope and (most := peak((need.kind, need.cpus) for need in needs)):
            hint = hint_for(machine, policy, free, most)
        for name, kind, count in needs:
            if not count:
                continue
            try:
                if not policy.is_pod_scope:
                    hint = hint_for(machine, policy, free, count, reusable)
                cpus = grants[name] = self._allocate(free, count, hint, reusable)
            except AllocationError as error:
                error.container = name
                raise
            free -= cpus
            if kind == "init":
                reusable |= cpus
            elif reusable.bits:
                reusable -= cpus
        return grants

    def allocate(self, count: int, hint: Hint | None, reusable: CpuSet = NO_CPUS) -> CpuSet:
        return self._allocate(self.free, count, hint, reusable)

    def _allocate(self, free: CpuSet, count: int, hint: Hint | None, reusable: CpuSet) -> CpuSet:
        machine, policy, pool = self.machine, self.policy, free.bits | reusable.bits
        if policy.whole_cores:
            # These checks are all: the pool itself is not narrowed to whole cores.
            if count % machine.per_core:
                raise SmtAlignmentError(count, machine.per_core)
            if count > (physical := self._physical_in(free)):
                raise SmtAlignmentError(count, machine.per_core, physical)
        if not hint:
            return take(machine, CpuSet(pool), count, policy)
        near = 0
        for node in hint:
            near |= machine.numa[node].bits
        if policy.by_socket:
            near = CpuSet.union(socket for socket in machine.sockets.values() if socket.bits & near).bits
        offered = pool & near
        first = take(machine, CpuSet(offered), min(count, offered.bit_count()), policy)
        lacking = count - first.bits.bit_count()
        return first | take(machine, CpuSet(pool & ~first.bits), lacking, policy) if lacking else first

    @property
    def physical(self) -> int:
        """The free CPUs on cores of which no thread is reserved."""
        return self._physical_in(self.free)

    def _physical_in(self, free: CpuSet) -> int:
        return (free.bits & ~self.machine.whole_cores(self.reserved).bits).bit_count()

    def less(self, cpus: CpuSet) -> "Kubelet":
        return Kubelet(self.machine, self.policy, self.reserved, self.free - cpus)

    def plus(self, cpus: CpuSet) -> "Kubelet":
        return replace(self, free=self.free | (cpus & self.machine.cpus) - self.reserved)

    def emptied(self) -> "Kubelet":
        return self.plus(self.machine.cpus)
