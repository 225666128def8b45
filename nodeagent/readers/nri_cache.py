"""The NRI plugin's private cache. It holds environments, so only the policy's name and its grants are decoded."""

import json

import msgspec

from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.facts.nri import NriFacts, NriGrant
from nodeagent.readers.context import ScanContext
from nodeagent.readers.source import SourceReader

_CACHE = "var/lib/nri-resource-policy/cache"
_LIMIT_BYTES = 16 * 2**20
_POLICIES = ("balloons", "topology-aware")
_PROGRAM = "nri-resource-po"  # The kernel cuts a name to 15 characters.


class _PolicyData(msgspec.Struct):
    allocations: str = "{}"


class _Cache(msgspec.Struct):
    name: str = msgspec.field(name="PolicyName")
    data: _PolicyData | None = msgspec.field(name="PolicyJSON", default=None)


class _Grant(msgspec.Struct, rename="pascal"):
    exclusive: str = ""


def read_cache(source: SourceReader, context: ScanContext) -> NriFacts | None:
    """Its format is not stable, so one that cannot be read is no error."""
    quiet = SourceReader(source.root, source.name)
    cache = quiet.parsed(_CACHE, _parse_cache, _LIMIT_BYTES)
    source.root.redact(_CACHE, _harmless(*cache) if cache else None)
    if cache is None:
        return None
    policy, exclusive = cache
    grants = {
        container: NriGrant(cpus, NO_CPUS, is_partial=True)
        for container, cpus in exclusive.items()
        if cpus and container in context.readings
    }
    # The file outlives the plugin.
    leaders = (min(reading.pids) for reading in context.readings.values() if any(reading.pids))
    is_in_use = grants or any(quiet.parsed(f"proc/{pid}/comm", str.strip) == _PROGRAM for pid in leaders)
    return NriFacts(grants, policy) if is_in_use else None


def _parse_cache(text: str) -> tuple[str, dict[str, CpuSet]] | None:
    """The policy, and the exclusive CPUs by container id."""
    try:
        cache = msgspec.json.decode(text, type=_Cache)
        grants = msgspec.json.decode((cache.data or _PolicyData()).allocations, type=dict[str, _Grant])
    except (msgspec.MsgspecError, RecursionError):
        return None
    exclusive = {container: CpuSet.parse(grant.exclusive) for container, grant in grants.items()}
    return (cache.name, exclusive) if cache.name in _POLICIES else None


def _harmless(policy: str, exclusive: dict[str, CpuSet]) -> bytes:
    allocations = json.dumps({container: {"Exclusive": str(cpus)} for container, cpus in exclusive.items()})
    return json.dumps({"PolicyName": policy, "PolicyJSON": {"allocations": allocations}}).encode()
