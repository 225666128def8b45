"""The driver's pools. It publishes none of them, so each is computed."""

from msgspec.structs import replace

from cpumodel.cpuset import CpuSet
from cpumodel.document import Capacity, Pool
from cpumodel.managers.dra.books import NAME, Books
from cpumodel.managers.dra.holders import Holders
from cpumodel.managers.dra.scheduled import size_of
from cpumodel.managers.placing import capacity_of
from cpumodel.state import NodeState

SHARED_POOL = "shared"
EXCLUSIVE_POOL = "claimable"


def pools_of(state: NodeState, books: Books, holders: Holders) -> list[Pool]:
    topology, offered = state.report.topology, books.offered
    # Without the files, a claim is known to be prepared once its container runs.
    prepared = list(books.prepared) if books.has_files else [uid for uids in holders.values() for uid in uids]
    is_known = books.has_files or (books.has_claims and (not books.claims or state.objects.pods is not None))
    withheld = union_of(books, prepared) if is_known else None
    return [
        Pool(NAME, "reserved", "reserved", topology.online - offered if topology and offered else None),
        Pool(NAME, SHARED_POOL, "shared", offered - withheld if offered and withheld is not None else None),
        Pool(NAME, EXCLUSIVE_POOL, "exclusive", offered, _capacity(state, books)),
    ]


def union_of(books: Books, uids: list[str]) -> CpuSet | None:
    sets = [books.cpus_of(uid) for uid in uids]
    return None if None in sets else CpuSet.union(filter(None, sets))


def _capacity(state: NodeState, books: Books) -> Capacity:
    """With the claims at hand it is the scheduler's account, since that decides what else can be placed."""
    if books.has_claims:
        results = [result for claim in books.claims.values() for result in claim.results if not result.is_admin]
        held_cpus, held = union_of(books, list(books.claims)), size_of(results)
    else:
        held_cpus = union_of(books, list(books.prepared)) if books.has_files else None
        held = None if held_cpus is None else len(held_cpus)
    sizes = (
        [device.size for device in books.devices.values()]
        if books.devices
        else [len(books.offered) if books.offered else None]
    )
    total = None if None in sizes else sum(size or 0 for size in sizes)
    free = None if total is None or held is None else max(0, total - held)
    exact = capacity_of(state, books.offered, held_cpus)
    return replace(exact, total=total, held=held) if exact.free == free else Capacity(total, held, free, None, None)
