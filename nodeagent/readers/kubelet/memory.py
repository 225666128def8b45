"""The NUMA nodes that the kubelet's memory manager gave to each container."""

from cpumodel.structured import parse_json
from nodeagent.readers.kubelet.checkpoint import STATE_BYTES, by_container, lowered, state_in
from nodeagent.readers.source import SourceReader

_MOST_NODES = 1024


def read_memory_nodes(source: SourceReader, folder: str) -> dict[str, dict[str, list[int]]] | None:
    return source.parsed(f"{folder}/memory_manager_state", parse_memory_nodes, STATE_BYTES)


def parse_memory_nodes(text: str) -> dict[str, dict[str, list[int]]]:
    fields = state_in(lowered(parse_json(text), "it"))
    if "policyname" not in fields:
        raise ValueError("it has no policyName")
    found: dict[str, dict[str, list[int]]] = {}
    for uid, name, blocks in by_container(fields.get("entries"), "entries"):
        affinities = [lowered(block, "a block").get("numaaffinity") or [] for block in _listed(blocks)]
        nodes = [node for affinity in affinities for node in _listed(affinity)]
        if not all(type(node) is int and 0 <= node < _MOST_NODES for node in nodes):
            raise ValueError("a numaAffinity should hold NUMA node ids")
        found.setdefault(uid, {})[name] = sorted({int(str(node)) for node in nodes})
    return found


def _listed(value: object) -> list[object]:
    if not isinstance(value, list):
        raise ValueError("a container's blocks and their numaAffinity should be lists")
    return value
