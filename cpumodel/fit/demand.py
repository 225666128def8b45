"""The pod that a fit question is about."""

from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from cpumodel.allocator.admission import Need, peak
from cpumodel.fit.pinning import exclusive_cpus, needs_of
from cpumodel.fit.scheduler import requested_millicores
from cpumodel.kinds.pod_containers import PodContainer
from cpumodel.kinds.pods import PodObject
from cpumodel.managers.cmk.books import RESOURCES as CMK_RESOURCES


class Demand(Struct, frozen=True, dict=True):
    """`pod.node` is empty unless its spec names one. `claimed` has the CPUs of each container's DRA claims.

    A count stands for a pod written to suit whichever node it lands on.
    """

    pod: PodObject
    replicas: int | None = None
    is_count: bool = False
    claimed: dict[str, int | None] = {}

    @staticmethod
    def of_count(cpus: int) -> "Demand":
        container = PodContainer("app", asked_millicores=1000 * cpus)
        return Demand(PodObject("", "", "", "", "", "", qos="Guaranteed", containers=[container]), is_count=True)

    @staticmethod
    def of_successor(pod: PodObject) -> "Demand":
        """The pod that would take an existing one's place."""
        containers = [replace(c, admitted_millicores=None) for c in pod.containers if c.kind != "ephemeral"]
        return Demand(replace(pod, node="", resize_pending=None, containers=containers))

    @cached_property
    def needs(self) -> list[Need]:
        return needs_of(self.pod)

    @cached_property
    def exclusive_cpus(self) -> int:
        return exclusive_cpus(self.pod)

    @cached_property
    def millicores(self) -> int:
        return requested_millicores(self.pod)

    @cached_property
    def managers_needed(self) -> set[str]:
        """Those without which the scheduler has nowhere to put it."""
        asks_cmk = any(map(self.cmk_cores, CMK_RESOURCES))
        return {name for name, is_needed in (("dra", any(self.claimed.values())), ("cmk", asks_cmk)) if is_needed}

    def cmk_cores(self, pool: str) -> int:
        amounts = ((c.kind, c.extended_resources.get(CMK_RESOURCES.get(pool, ""), "")) for c in self.pod.containers)
        return peak((kind, int(amount[:9])) for kind, amount in amounts if amount.isdecimal())

    @property
    def is_daemon(self) -> bool:
        return self.pod.workload.startswith("DaemonSet/")
