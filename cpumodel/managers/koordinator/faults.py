"""Koordinator's own findings."""

import shlex
from collections.abc import Iterator
from itertools import combinations

from cpumodel.cpuset import CpuSet
from cpumodel.document import Finding, Unchecked
from cpumodel.kinds.pods import PodObject
from cpumodel.managers.koordinator.books import NAME, STATUS, Books, books_of
from cpumodel.managers.placing import misconfigured, publication_faults
from cpumodel.state import NodeState
from cpumodel.subjects import object_subject
from cpumodel.text import cpus_phrase

_REMEDY = "Recreate the pod, so that koord-scheduler places it again, and check what else writes this annotation."


def faults(state: NodeState) -> Iterator[Finding | Unchecked]:
    books = books_of(state)
    if books is None:
        return
    yield from publication_faults(state, NAME, "koordlet")
    if not books.has_pods:
        yield Unchecked("manager-misconfigured", "the pods are unknown")
        return
    for uid, status in books.statuses.items():
        if status.error:
            pod = state.pods[uid]
            message = f"The annotation {STATUS} of {pod.namespace}/{pod.name} does not parse: {status.error}."
            title = "A pod's CPU annotation does not parse"
            yield misconfigured(f"{NAME}/unparsed/{uid}", title, message, _REMEDY, _show(pod), [_subject(pod)])
    if state.report.pods is None:  # With the cgroups in sight, this is `exclusive-overlap`.
        yield from _overlaps(state, books)


def _overlaps(state: NodeState, books: Books) -> Iterator[Finding]:
    live = sorted({container.pod_uid for container in state.running} & books.statuses.keys())
    twice = CpuSet.repeated(books.statuses[uid].cpus for uid in live)
    for first, second in combinations([uid for uid in live if books.statuses[uid].cpus.meets(twice)], 2):
        if both := books.statuses[first].cpus & books.statuses[second].cpus:
            subjects = [_subject(state.pods[uid]) for uid in (first, second)]
            message = f"{' and '.join(subjects)} were both given {cpus_phrase(both)}."
            key, confirm = f"{NAME}/overlap/{first}+{second}", _show(state.pods[first])
            yield misconfigured(key, "Two pods were given the same CPUs", message, _REMEDY, confirm, subjects, both)


def _subject(pod: PodObject) -> str:
    return object_subject(pod.namespace, "Pod", pod.name)


def _show(pod: PodObject) -> str:
    name = f"-n {shlex.quote(pod.namespace)} {shlex.quote(pod.name)}"
    return f"kubectl get pod {name} -o jsonpath='{{.metadata.annotations}}'"
