"""Koordinator: its scheduler writes a pod's CPUs on the pod, and its node agent, koordlet, sets the cgroups."""

from cpumodel.document import Manager
from cpumodel.managers.koordinator.books import NAME, books_of
from cpumodel.managers.koordinator.faults import faults
from cpumodel.managers.koordinator.placement import placements, pools_of
from cpumodel.managers.placing import with_manager
from cpumodel.state import NodeState

__all__ = ["NAME", "explain", "faults"]


def explain(state: NodeState) -> NodeState:
    books = books_of(state)
    if books is None:
        return state
    pools = pools_of(state, books)
    blocker = None if books.has_pods else "Koordinator's grants are unknown without the pods"
    return with_manager(state, Manager(NAME, None), pools, placements(state, books, pools), blocker)
