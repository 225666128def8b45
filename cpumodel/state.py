"""A node as its CPU managers explain it: what the rules judge."""

from msgspec import Struct

from cpumodel.document import Container, Manager, Pool
from cpumodel.report import NodeReport


class NodeState(Struct, frozen=True):
    report: NodeReport
    containers: list[Container]
    managers: list[Manager] = []
    pools: list[Pool] = []

    @property
    def running(self) -> list[Container]:
        return [container for container in self.containers if container.running]

    @property
    def why_unjudged(self) -> str | None:
        """Why grants cannot be compared with cgroups on this node, or `None` when they can."""
        if not self.managers:
            return "no CPU manager was found"
        for manager in self.managers:
            if manager.policy is None or any(pool.role == "shared" and pool.cpus is None for pool in self.pools):
                return f"the {manager.name}'s grants are unknown"
        return "the cgroups are unknown" if self.report.pods is None else None
