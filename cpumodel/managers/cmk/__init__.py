"""Intel's CPU Manager for Kubernetes, which pins by thread affinity and never touches a cgroup."""

from collections.abc import Iterator

from cpumodel.document import Finding, Unchecked
from cpumodel.managers.cmk import book_faults, task_faults
from cpumodel.managers.cmk.books import NAME, books_of
from cpumodel.managers.cmk.placement import explain
from cpumodel.state import NodeState

__all__ = ["NAME", "explain", "faults"]

# The last two are common rules, which would take unknown books for a node without grants.
_CODES = (
    *("affinity-drift", "exclusive-overlap", "stale-assignment", "manager-misconfigured"),
    *("granted-cpu-offline", "pool-exhausted"),
)


def faults(state: NodeState) -> Iterator[Finding | Unchecked]:
    books = books_of(state)
    if books is None:
        return
    yield from book_faults.check_config_maps(state, books)
    if books.doubt:
        yield from (Unchecked(code, books.doubt) for code in _CODES)
    if books.lists and not books.is_outdated:
        yield from book_faults.check_lists(state, books)
        yield from task_faults.check(state, books)
