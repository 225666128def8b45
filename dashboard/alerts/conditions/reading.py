"""What a condition says about one subject."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from cpumodel.codec import to_msgpack
from cpumodel.cpuset import NO_CPUS, CpuSet
from cpumodel.document import Severity


class Verdict(Enum):
    BREACHED = auto()
    MARGINAL = auto()  # Clear, but so narrowly that it may well come back.
    CLEAR = auto()
    UNKNOWN = auto()
    HOLDS = auto()  # No reason to start an alert, and none to end one.
    EXCUSED = auto()  # Ends an alert at once. The message says why.


@dataclass(frozen=True, kw_only=True)
class Reading:
    """`details` are labels. `nodes` are the keys of the nodes whose CPUs it is about, and `path` is its page."""

    key: str
    verdict: Verdict
    code: str
    severity: Severity
    simulated: bool
    node: str | None
    nodes: Sequence[int]
    details: dict[str, str] = field(default_factory=dict)
    title: str
    message: str
    remedy: str
    path: str
    since: int | None = None
    is_stale: bool = False
    finding: str | None = None
    cpus: CpuSet = NO_CPUS
    subjects: Sequence[str] = ()


def key_of(*parts: object) -> str:
    return hashlib.blake2b(to_msgpack(parts), digest_size=16).hexdigest()
