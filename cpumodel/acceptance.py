"""An operator's word that a finding is known, and needs no attention for a while."""

from collections.abc import Iterable
from datetime import datetime

from msgspec import Struct

from cpumodel.document import Finding, Severity, severity_rank


class Accepted(Struct, frozen=True, kw_only=True):
    """What a finding says of the acceptance that covers it."""

    id: int
    reason: str
    accepted_by: str
    accepted_at: datetime
    expires_at: datetime


class Fault(Struct, frozen=True):
    """A finding by what stays the same when it recurs, or when history is derived again: not by its id."""

    node: str
    simulated: bool
    code: str
    key: str
    severity: Severity


class Acceptance(Accepted, frozen=True, kw_only=True):
    """It covers its `faults` from `accepted_at` until it expires or is withdrawn, unless they get more severe."""

    withdrawn_by: str | None
    withdrawn_at: datetime | None
    faults: list[Fault]


class InForce:
    """The acceptances of one moment, for asking about many findings."""

    def __init__(self, covered: Iterable[tuple[Fault, Accepted]] = ()) -> None:
        self._covered: dict[tuple[str, str, str], list[tuple[Severity, Accepted]]] = {}
        for fault, accepted in covered:
            self._covered.setdefault((fault.node, fault.code, fault.key), []).append((fault.severity, accepted))

    @property
    def nodes(self) -> set[str]:
        return {node for node, _, _ in self._covered}

    def covering(self, node: str, finding: Finding) -> Accepted | None:
        """Of several, the one that lasts longest."""
        candidates = self._covered.get((node, finding.code, finding.key), ())
        enough = (one for severity, one in candidates if severity_rank(severity) >= severity_rank(finding.severity))
        return max(enough, key=lambda one: (one.expires_at, one.id), default=None)
