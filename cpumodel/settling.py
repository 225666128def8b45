"""Follow a node's findings over time: a fault opens only once it has lasted, and only evidence resolves it."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from cpumodel.document import Finding, FindingState, Unchecked
from cpumodel.moments import SECOND, to_datetime, to_moment
from cpumodel.report import NodeReport

_RECONCILE_PERIODS = 3
_DEFAULT_SETTLE_MS = 30 * SECOND


class Episode(Struct, frozen=True):
    """One occurrence of a fault, as it stood from `changed_at` on."""

    finding: Finding
    state: FindingState
    since: int
    changed_at: int
    opened_at: int | None = None


def settle_time_ms(report: NodeReport, setting_seconds: float | None) -> int:
    """The setting where there is one; else three of this kubelet's reconcile periods, and at least 30 s."""
    if setting_seconds is not None:
        return round(setting_seconds * SECOND)
    period_seconds = report.kubelet_config.reconcile_seconds if report.kubelet_config else 0
    return max(_DEFAULT_SETTLE_MS, round(_RECONCILE_PERIODS * period_seconds * SECOND))


class Settling:
    """The unresolved episodes of one node. Each method returns those that it changed, and wants times in order."""

    def __init__(self, episodes: Iterable[Episode] = ()) -> None:
        self._episodes = {(episode.finding.code, episode.finding.key): episode for episode in episodes}

    @property
    def episodes(self) -> list[Episode]:
        return list(self._episodes.values())

    @property
    def may_expire(self) -> bool:
        return any(episode.finding.expires_at for episode in self._episodes.values())

    def observe(self, at: int, findings: Sequence[Finding], unchecked: Sequence[Unchecked]) -> list[Episode]:
        """Take in what the rules say about the state that began at `at`."""
        seen = {(finding.code, finding.key): finding for finding in findings if finding.holds_at(to_datetime(at))}
        changes = [
            replace(episode, state="resolved", changed_at=at)
            for key, episode in self._episodes.items()
            if key not in seen and not (episode.state == "open" and _is_unchecked(episode.finding, unchecked))
        ]
        for key, finding in seen.items():
            known = self._episodes.get(key)
            if known is None:
                changes.append(Episode(finding, "pending", since=at, changed_at=at))
            elif known.finding != finding:
                changes.append(replace(known, finding=finding, changed_at=at))
        return self._apply(changes)

    def confirm(self, at: int, settle_ms: int) -> list[Episode]:
        """The last observed state lasted until `at`, which opens what has settled by then."""
        lasted = [episode for episode in self._pending() if _due(episode, settle_ms) <= at]
        return self._apply([replace(episode, state="open", changed_at=at, opened_at=at) for episode in lasted])

    def interrupt(self, at: int) -> list[Episode]:
        """Data stopped. What is open stays open; what was settling must start again."""
        return self._apply([replace(episode, state="resolved", changed_at=at) for episode in self._pending()])

    def next_due(self, settle_ms: int) -> int | None:
        return min((_due(episode, settle_ms) for episode in self._pending()), default=None)

    def next_expiry(self, unchecked: Sequence[Unchecked]) -> int | None:
        """When the mere passing of time ends a finding. While its rule lacks data, that proves nothing."""
        findings = (episode.finding for episode in self._episodes.values())
        return min(
            (to_moment(f.expires_at) for f in findings if f.expires_at and not _is_unchecked(f, unchecked)),
            default=None,
        )

    def _pending(self) -> Iterator[Episode]:
        return (episode for episode in self._episodes.values() if episode.state == "pending")

    def _apply(self, changes: list[Episode]) -> list[Episode]:
        for episode in changes:
            key = (episode.finding.code, episode.finding.key)
            if episode.state == "resolved":
                del self._episodes[key]
            else:
                self._episodes[key] = episode
        return changes


def _due(episode: Episode, settle_ms: int) -> int:
    # A later version may ask for less time than has already passed.
    return max(episode.changed_at, episode.since + max(settle_ms, (episode.finding.settle_seconds or 0) * SECOND))


def _is_unchecked(finding: Finding, unchecked: Sequence[Unchecked]) -> bool:
    return any(
        gap.code == finding.code and (not gap.subjects or not set(gap.subjects).isdisjoint(finding.subjects))
        for gap in unchecked
    )
