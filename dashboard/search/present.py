"""Finds the pods that are on a node now, in the nodes' summaries. Most are ruled out before they are decoded."""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import islice

from cpumodel.codec import from_json
from cpumodel.summary import Summary
from cpumodel.tenants.tenant import Tenant
from dashboard.live.matches import pods_in
from dashboard.search.shapes import FoundPod
from dashboard.search.words import MATCHES, Match, match_of, rank

_MOST_RANKED = 1000


def find_pods(
    summaries: Mapping[str, bytes], words: Sequence[str], limit: int, tenant: Tenant | None
) -> list[FoundPod]:
    """By how well they match, then those with exclusive CPUs, then by name. A word may name the node instead."""
    read = cache(lambda node: pods_in(summaries[node], tenant))
    nodes = [
        node for node in sorted(summaries) if all(w.encode() in summaries[node] or w in node.lower() for w in words)
    ]

    def candidates() -> Iterator[tuple[str, str]]:
        """The better matches first, so that a word that every pod has need not be tried on them all."""
        for match in MATCHES:
            marks = [_mark(word, match) for word in words]
            for node in (node for node in nodes if any(mark.encode() in summaries[node] for mark in marks)):
                pods = read(node).pods
                for word in (word for word in words if word not in node.lower()):
                    pods = [pod for pod in pods if word in pod]
                yield from ((pod, node) for pod in pods if any(mark in f'"{pod}"' for mark in marks))

    def order(found: tuple[str, str]) -> tuple[int, bool, int, str, str]:
        pod, node = found
        return rank(match_of(pod, words)), pod not in read(node).holders, len(pod), pod, node

    best = heapq.nsmallest(limit, set(islice(candidates(), _MOST_RANKED)), key=order)
    return [_describe(pod, from_json(summaries[node], Summary), words) for pod, node in best]


def _mark(word: str, match: Match) -> str:
    """How a match at least that good reads in JSON."""
    start = f'"{word}' if "/" in word else f"/{word}"
    return {"exact": f'{start}"', "start": start, "part": word}[match]


def _describe(pod: str, node: Summary, words: Sequence[str]) -> FoundPod:
    namespace, _, name = pod.partition("/")
    return FoundPod(
        namespace, name, match_of(pod, words), node.name, node.simulated, node.in_gap, node.holders.get(pod)
    )
