"""What a search answers."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from cpumodel.cpuset import CpuSet
from cpumodel.document import Severity
from dashboard.search.words import Match

Kind = Literal["nodes", "pods", "ended_pods", "namespaces", "findings"]


class FoundNode(Struct, frozen=True):
    name: str
    match: Match
    simulated: bool
    in_gap: bool
    deleted: bool


class FoundPod(Struct, frozen=True):
    """`owned` holds its exclusive CPUs, and is null if none is known. With `in_gap`, this is its last known state."""

    namespace: str
    name: str
    match: Match
    node: str
    simulated: bool
    in_gap: bool
    owned: CpuSet | None


class EndedPod(Struct, frozen=True):
    """`last_observed_at` is the last moment that has a verdict, and `node` is where the pod was then."""

    namespace: str
    name: str
    match: Match
    node: str
    simulated: bool
    last_observed_at: datetime


class FoundNamespace(Struct, frozen=True):
    name: str
    match: Match


class FoundCode(Struct, frozen=True):
    """`nodes` counts those where such a finding is open and not accepted, and `severity` is the worst of them."""

    code: str
    match: Match
    nodes: int
    severity: Severity | None


class Found(Struct, frozen=True):
    """Each list has its best first. `more` names the lists that `limit` has cut short."""

    nodes: list[FoundNode]
    pods: list[FoundPod]
    ended_pods: list[EndedPod]
    namespaces: list[FoundNamespace]
    findings: list[FoundCode]
    more: list[Kind]
