"""The kubelet's record of the CPUs that it granted."""

from functools import lru_cache
from typing import Any

from cpumodel.cpuset import CpuSet
from cpumodel.limits import MAX_CONTAINERS
from cpumodel.report import Checkpoint
from cpumodel.structured import parse_json
from cpumodel.text import excerpt
from nodeagent.readers.source import SourceReader, clean

KUBELET_FOLDER = "var/lib/kubelet"
_LIMIT_BYTES = 2 * 2**20


def read_checkpoint(source: SourceReader) -> Checkpoint | None:
    return source.parsed(f"{KUBELET_FOLDER}/cpu_manager_state", parse_checkpoint, _LIMIT_BYTES)


@lru_cache(maxsize=1)
def parse_checkpoint(text: str) -> Checkpoint:
    # Go matches keys whatever their case.
    fields = {key.lower(): value for key, value in _object(parse_json(text), "it").items()}
    policy = fields.get("policyname")
    if policy is None:
        raise ValueError("it has no policyName")
    if policy not in ("none", "static"):
        raise ValueError(f"its policyName is {excerpt(str(policy))}, not none or static")
    pods = {uid: _object(grants, "each entry") for uid, grants in _object(fields.get("entries"), "entries").items()}
    if sum(max(1, len(grants)) for grants in pods.values()) > MAX_CONTAINERS:
        raise ValueError(f"it has more than the limit of {MAX_CONTAINERS} containers")
    entries = {
        clean(uid): {clean(name): _cpus(cpus, "a container's entry") for name, cpus in grants.items()}
        for uid, grants in pods.items()
    }
    return Checkpoint(
        policy,
        _cpus(fields.get("defaultcpuset", "" if policy == "none" else None), "defaultCpuSet"),
        entries,
        _pod_level_uids(fields),
    )


def _pod_level_uids(fields: dict[str, Any]) -> list[str]:
    """Later formats keep the keys of v2, and add pods that were granted one set for all their containers."""
    inner = _object(parse_json(fields["data"]), "data") if isinstance(fields.get("data"), str) else {}
    return sorted(map(clean, _object(inner.get("podEntries") or fields.get("podentries"), "podEntries")))


def _object(value: object, what: str) -> dict[str, Any]:
    if value is not None and not isinstance(value, dict):
        raise ValueError(f"{what} should be a JSON object, as in checkpoint format v2")
    return value or {}


def _cpus(value: object, what: str) -> CpuSet:
    if not isinstance(value, str):
        raise ValueError(f"{what} should be a CPU list, as in checkpoint format v2")
    return CpuSet.parse(value)
