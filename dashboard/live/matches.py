"""Finds pods for the map's search. There are too many to send them all and let the browser look."""

from collections.abc import Sequence

import msgspec

from cpumodel.cpuset import CpuSet
from cpumodel.tenants.tenant import Tenant


class Match(msgspec.Struct):
    """Of the pods that have a word in their "namespace/name": one that has the most words, and the CPUs of all."""

    pod: str
    cpus: CpuSet


class Pods(msgspec.Struct):
    pods: list[str]
    holders: dict[str, str] = {}


_PODS = msgspec.json.Decoder(Pods)


def pods_in(summary: bytes, tenant: Tenant | None) -> Pods:
    node = _PODS.decode(summary)
    if tenant:
        node.pods = [pod for pod in node.pods if pod.partition("/")[0] in tenant.namespaces]
    return node


def matches_in(summary: bytes, words: Sequence[str], tenant: Tenant | None) -> dict[str, Match]:
    """By word. Kubernetes has only lower case in these names."""
    present = [word for word in words if word.encode() in summary]
    if not present:
        return {}
    node = pods_in(summary, tenant)
    matches = {}
    for word in present:
        if found := [pod for pod in node.pods if word in pod]:
            best = max(found, key=lambda pod: sum(other in pod for other in present)) if present[1:] else found[0]
            held = CpuSet.union(CpuSet.parse(node.holders[pod]) for pod in found if pod in node.holders)
            matches[word] = Match(best, held)
    return matches
