"""Usage samples in the three forms that frames carry, and what a tenant may see of them."""

from collections.abc import Iterable
from functools import lru_cache

from channels.db import database_sync_to_async
from django.db import Error
from msgspec import Raw, Struct

from cpumodel.codec import to_json
from cpumodel.cpuset import CpuSet
from cpumodel.moments import to_datetime
from cpumodel.tenants.tenant import Tenant
from cpumodel.timeline import GAP_MS
from cpumodel.wire import UNKNOWN_PERCENT
from dashboard import clock
from dashboard.outages import is_outage
from dashboard.queries.tenants import taken_since

Samples = dict[str, tuple[int, bytes]]

_NOT_A_PERCENT = bytes(range(101, 256))
_LEVELS = bytes(ord("0") + min(9, percent // 10) for percent in range(101)).ljust(256, b"-")


class Load(Struct, frozen=True, gc=False):
    """`levels` has a digit for each CPU. `mean` is `None` if no CPU's load is known."""

    usage: Raw
    levels: str
    mean: int | None


async def loads_of(nodes: Iterable[str], latest: Samples, tenant: Tenant | None) -> dict[str, Load]:
    samples = {node: latest[node] for node in nodes if node in latest}
    if tenant and samples:
        samples = await database_sync_to_async(_samples_for)(tenant, samples)
    return {node: _load(sample) for node, sample in samples.items()}


@lru_cache(maxsize=1024)  # All clients are sent a sample at about the same time.
def _load(sample: tuple[int, bytes]) -> Load:
    at, percent = sample
    known = percent.translate(None, _NOT_A_PERCENT)
    return Load(
        usage=Raw(to_json({"observed_at": to_datetime(at), "percent": percent})),
        levels=percent.translate(_LEVELS).decode(),
        mean=round(sum(known) / len(known)) if known else None,
    )


def _samples_for(tenant: Tenant, samples: Samples) -> Samples:
    """The load of other tenants' CPUs is unknown. A silent node's last sample is left out, as its grants have ended."""
    since = clock.now() - GAP_MS
    try:
        taken = taken_since(tenant, [node for node, (at, _) in samples.items() if at > since], since - GAP_MS)
    except Error as error:
        if is_outage(error):  # The load alone is no reason to close a socket.
            return {}
        raise
    return {node: (samples[node][0], _without(cpus, samples[node][1])) for node, cpus in taken.items()}


def _without(cpus: CpuSet, percent: bytes) -> bytes:
    hidden = bytearray(percent)
    for cpu in cpus:
        if cpu < len(hidden):
            hidden[cpu] = UNKNOWN_PERCENT
    return bytes(hidden)
