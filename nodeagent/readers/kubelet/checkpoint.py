"""The kubelet's record of the CPUs that it granted: formats v1 to v4, and the drafts of in-place resize."""

from functools import lru_cache
from typing import Any

from cpumodel.cpuset import CpuSet
from cpumodel.limits import MAX_CONTAINERS
from cpumodel.report import Checkpoint
from cpumodel.structured import parse_json
from cpumodel.text import clean, excerpt
from nodeagent.readers.kubelet.checksum import is_checksum_right
from nodeagent.readers.source import SourceReader

CHECKPOINT_FILE = "cpu_manager_state"
STATE_BYTES = 2 * 2**20
# Where each shape keeps the CPUs of a container's first admission. The released one is last, and wins.
_BASELINE_KEYS = ("entries", "promised", "allocations", "originals", "baselines")


def read_checkpoint(source: SourceReader, folder: str) -> Checkpoint | None:
    return source.parsed(f"{folder}/{CHECKPOINT_FILE}", parse_checkpoint, STATE_BYTES)


@lru_cache(maxsize=1)
def parse_checkpoint(text: str) -> Checkpoint:
    outer = lowered(parse_json(text), "it")
    fields = state_in(outer)
    policy = fields.get("policyname")
    if policy is None:
        raise ValueError("it has no policyName")
    if policy not in ("none", "static"):
        raise ValueError(f"its policyName is {excerpt(str(policy))}, not none or static")
    by_id = {
        clean(key): _cpus(v, "an entry")
        for key, v in mapping(fields.get("entries"), "entries").items()
        if isinstance(v, str)
    }
    pod_entries = mapping(fields.get("podentries"), "podEntries")
    if max(len(by_id), len(pod_entries)) > MAX_CONTAINERS:
        raise ValueError(f"it has more than the limit of {MAX_CONTAINERS} containers")
    entries: dict[str, dict[str, CpuSet]] = {}
    baselines: dict[str, dict[str, CpuSet]] = {}
    for key in () if by_id else _BASELINE_KEYS:
        for uid, name, value in by_container(fields.get(key), key):
            shape = lowered(value, key) if isinstance(value, dict) else None
            if key == "entries":
                entries.setdefault(uid, {})[name] = _cpus(
                    shape.get("resized") or shape.get("original") if shape else value, "an entry"
                )
            if shape or key != "entries":
                first = shape.get("baseline", shape.get("original")) if shape else value
                baselines.setdefault(uid, {})[name] = _cpus(first, "a baseline")
    pod_sets = {uid: _cpus(lowered(e, "a pod entry").get("cpuset"), "a pod entry") for uid, e in pod_entries.items()}
    return Checkpoint(
        policy=policy,
        default_cpus=_cpus(fields.get("defaultcpuset", "" if policy == "none" else None), "defaultCpuSet"),
        entries=entries,
        baselines=baselines,
        pod_sets={clean(uid): cpus for uid, cpus in pod_sets.items()},
        entries_by_id=by_id,
        is_checksum_right=is_checksum_right(outer, pod_sets),
    )


def state_in(outer: dict[str, Any]) -> dict[str, Any]:
    """Since 1.37 the state is JSON inside `data`; the keys beside it are only for a rollback."""
    return lowered(parse_json(outer["data"]), "data") if isinstance(outer.get("data"), str) else outer


def by_container(value: object, what: str) -> list[tuple[str, str, Any]]:
    """Pod UID, container name and value."""
    pods = {uid: mapping(containers, f"each pod in {what}") for uid, containers in mapping(value, what).items()}
    if sum(max(1, len(containers)) for containers in pods.values()) > MAX_CONTAINERS:
        raise ValueError(f"it has more than the limit of {MAX_CONTAINERS} containers")
    return [(clean(uid), clean(name), item) for uid, containers in pods.items() for name, item in containers.items()]


def mapping(value: object, what: str) -> dict[str, Any]:
    if value is not None and not isinstance(value, dict):
        raise ValueError(f"{what} should be a JSON object")
    return value or {}


def lowered(value: object, what: str) -> dict[str, Any]:
    """Go matches keys whatever their case."""
    return {key.lower(): item for key, item in mapping(value, what).items()}


def _cpus(value: object, what: str) -> CpuSet:
    if not isinstance(value, str):
        raise ValueError(f"{what} should be a CPU list")
    return CpuSet.parse(value)
