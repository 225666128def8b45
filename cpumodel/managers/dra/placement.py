"""The CPUs that the driver declared for each container."""

from collections.abc import Iterator

from cpumodel.cpuset import CpuSet
from cpumodel.document import Container, Pool
from cpumodel.managers.dra.books import NAME, Books
from cpumodel.managers.dra.holders import Holders, idle_holders
from cpumodel.managers.dra.pools import EXCLUSIVE_POOL, SHARED_POOL, union_of
from cpumodel.managers.placing import Placement, kubelet_policy, place, unplaced
from cpumodel.state import NodeState, Terms, key_of

REMEDY = (
    "The DRA driver has no periodic reconcile. Check that it runs and that the runtime has NRI on, "
    "then restart the driver's pod, which sets every container's cpuset again."
)
_USUAL = Terms(remedy=REMEDY)
# The driver grows shared containers lazily, so they may have fewer CPUs than the pool.
_SHARED = Terms(match="subset", remedy=REMEDY)


def placements(state: NodeState, books: Books, holders: Holders, pools: list[Pool]) -> Iterator[Placement]:
    shared = next(pool.cpus for pool in pools if pool.name == SHARED_POOL)
    in_use = CpuSet.union(filter(None, (books.cpus_of(uid) for uids in holders.values() for uid in uids)))
    idle = idle_holders(state, books)
    idle_keys = {key_of(container) for container, _ in idle}
    for container in state.containers:
        uids = holders.get(key_of(container))
        if uids:
            yield _holder(books, container, uids)
        elif key_of(container) in idle_keys:
            continue
        elif not container.running or kubelet_policy(state) == "static":  # The conflict is the finding.
            yield Placement(container)
        elif uids is None:
            yield unplaced(container, _USUAL)
        elif shared is None or books.offered is None:
            yield place(container, NAME, None, _SHARED)
        else:
            # It leaves a claim's CPUs only when the claim's container is created.
            is_within = container.enforced is not None and container.enforced <= books.offered - in_use
            yield place(container, NAME, shared, Terms(match="ignored") if is_within else _SHARED, SHARED_POOL)
    for container, uids in idle:
        if union_of(books, uids):
            yield _holder(books, container, uids)


def _holder(books: Books, container: Container, uids: list[str]) -> Placement:
    declared = union_of(books, uids)
    is_certain = all(
        uid in books.prepared or (uid in books.scheduled and books.scheduled[uid].is_binding) for uid in uids
    )
    if not is_certain and container.enforced not in (None, declared):
        declared = None
    return place(container, NAME, declared, _USUAL, EXCLUSIVE_POOL, exclusive=True)
