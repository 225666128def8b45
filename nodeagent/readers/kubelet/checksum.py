"""The checkpoint's checksum: FNV-1a over Go's rendering of the value, not over the file."""

from typing import Any

from cpumodel.cpuset import CpuSet
from cpumodel.limits import MAX_CPUS

_RELEASED_KEYS = {"policyname", "defaultcpuset", "entries", "podentries", "checksum"}


def is_checksum_right(fields: dict[str, Any], pod_sets: dict[str, CpuSet]) -> bool | None:
    """`None` where there is none, or the shape is a draft whose rendering is unknown. Keys are in lower case."""
    if isinstance(fields.get("data"), str):
        return _fnv1a(f"(string){fields['data']}") == fields["datachecksum"] if "datachecksum" in fields else None
    entries = fields.get("entries") or {}
    is_v1 = any(isinstance(value, str) for value in entries.values())
    is_draft = not is_v1 and any(isinstance(v, dict) for pod in entries.values() for v in (pod or {}).values())
    if not fields.get("checksum") or is_draft or fields.keys() - _RELEASED_KEYS:
        return None
    if sum(map(len, pod_sets.values())) > MAX_CPUS:  # No kubelet wrote that, and each CPU would be spelt out.
        return None
    start = (
        f"(*state.CPUManagerCheckpoint){{PolicyName:(string){fields['policyname']} "
        f"DefaultCPUSet:(string){fields.get('defaultcpuset', '')} "
        f"Entries:(map[string]{'' if is_v1 else 'map[string]'}string){_go_map(entries)}"
    )
    pods = {uid: _go_cpu_set(cpus) for uid, cpus in pod_sets.items()}
    # Without such pods, v3 leaves the key out and looks like v2.
    middles = [f" PodEntries:(state.PodCPUAssignments){_go_map(pods)}", *([] if pods else [""])]
    return any(_fnv1a(f"{start}{middle} Checksum:(checksum.Checksum)0}}") == fields["checksum"] for middle in middles)


def _go_map(value: object) -> str:
    if isinstance(value, str):
        return value
    items = value.items() if isinstance(value, dict) else ()
    return "map[" + " ".join(f"{key}:{_go_map(item)}" for key, item in sorted(items)) + "]"


def _go_cpu_set(cpus: CpuSet) -> str:
    members = " ".join(f"{cpu}:{{}}" for cpu in cpus)
    return f"{{CPUSet:(cpuset.CPUSet){{elems:(map[int]struct {{}})map[{members}]}}}}"


def _fnv1a(text: str) -> int:
    value = 2166136261
    for byte in text.encode(errors="replace"):
        value = (value ^ byte) * 16777619 & 0xFFFFFFFF
    return value
