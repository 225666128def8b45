"""The pod that a fit question is about."""

from msgspec import Struct
from msgspec.structs import replace

from cpumodel.kinds.pod_containers import PodContainer
from cpumodel.kinds.pods import PodObject


class Demand(Struct, frozen=True):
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

    @property
    def is_daemon(self) -> bool:
        return self.pod.workload.startswith("DaemonSet/")
