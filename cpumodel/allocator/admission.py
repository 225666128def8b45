"""The static policy's admission of a pod, container by container."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from cpumodel.allocator.errors import AllocationError, SmtAlignmentError
from cpumodel.allocator.hints import Hint, Hints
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


class Kubelet(Struct, frozen=True):
    """`free` are the CPUs that it can grant. Its methods raise `AllocationError` or `UnpredictableError`."""

    machine: Machine
    policy: Policy
    reserved: CpuSet
    free: CpuSet

    def admit(self, needs: Sequence[Need]) -> dict[str, CpuSet]:
        """`needs` are in the order of the pod's spec, init containers first."""
        grants: dict[str, CpuSet] = {}
        kubelet, reusable, hint = self, NO_CPUS, None
        if self.policy.is_pod_scope and (count := peak((need.kind, need.cpus) for need in needs)):
            hint = Hints(self.machine, self.policy, self.free).chosen(count)
        for need in (need for need in needs if need.cpus):
            try:
                if not self.policy.is_pod_scope and self.policy.topology != "none":
                    hint = Hints(self.machine, self.policy, kubelet.free, reusable).chosen(need.cpus)
                cpus = grants[need.name] = kubelet.allocate(need.cpus, hint, reusable)
            except AllocationError as error:
                error.container = need.name
                raise
            kubelet = kubelet.less(cpus)
            reusable = reusable | cpus if need.kind == "init" else reusable - cpus
        return grants

    def allocate(self, count: int, hint: Hint | None, reusable: CpuSet = NO_CPUS) -> CpuSet:
        machine, pool = self.machine, self.free | reusable
        if self.policy.whole_cores:
            # These checks are all: the pool itself is not narrowed to whole cores.
            if count % machine.per_core:
                raise SmtAlignmentError(count, machine.per_core)
            if count > self.physical:
                raise SmtAlignmentError(count, machine.per_core, self.physical)
        if not hint:
            return take(machine, pool, count, self.policy)
        near = CpuSet.union(map(machine.numa.__getitem__, hint))
        if self.policy.by_socket:
            near = CpuSet.union(socket for socket in machine.sockets.values() if socket & near)
        offered = pool & near
        first = take(machine, offered, min(count, len(offered)), self.policy)
        return first if len(first) == count else first | take(machine, pool - first, count - len(first), self.policy)

    @property
    def physical(self) -> int:
        """The free CPUs on cores of which no thread is reserved."""
        return len(self.free - self.machine.whole_cores(self.reserved))

    def less(self, cpus: CpuSet) -> "Kubelet":
        return Kubelet(self.machine, self.policy, self.reserved, self.free - cpus)

    def plus(self, cpus: CpuSet) -> "Kubelet":
        return replace(self, free=self.free | (cpus & self.machine.cpus) - self.reserved)

    def emptied(self) -> "Kubelet":
        return self.plus(self.machine.cpus)
