"""The DRA CPU driver, `dra.cpu`."""

from cpumodel.document import Manager
from cpumodel.managers.dra.books import NAME, books_of
from cpumodel.managers.dra.faults import faults
from cpumodel.managers.dra.holders import holders_of
from cpumodel.managers.dra.placement import placements
from cpumodel.managers.dra.pools import pools_of
from cpumodel.managers.placing import with_manager
from cpumodel.state import NodeState

__all__ = ["NAME", "explain", "faults"]


def explain(state: NodeState) -> NodeState:
    books = books_of(state)
    if books is None or not books.is_active:
        return state
    holders = holders_of(state, books)
    pools = pools_of(state, books, holders)
    blocker = "the DRA driver's grants are unknown" if books.is_blind else None
    return with_manager(state, Manager(NAME, books.mode), pools, placements(state, books, holders, pools), blocker)
