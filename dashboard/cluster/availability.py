"""Which kinds to store as unavailable. Each new answer is a new version of every node, so kinds move together."""

import logging
from collections.abc import Mapping

from dashboard.cluster.health import Standing

logger = logging.getLogger(__name__)

ESSENTIAL = ("nodes", "pods")
_RECOVERY_SECONDS = 6  # Longer than a feed's longest pause and its trial.


class Availability:
    def __init__(self) -> None:
        self._unavailable: dict[str, str] = {}
        self._recovering_since: float | None = None
        self._logged: dict[str, str] = {}

    def unavailable(self, standings: Mapping[str, Standing], now: float) -> dict[str, str]:
        """The reason by field."""
        outage = next((s.problem for s in (standings[f] for f in ESSENTIAL) if s.problem and not s.is_forbidden), None)
        reasons = {field: reason for field, standing in standings.items() if (reason := _reason(standing, outage))}
        if reasons and reasons.keys() < self._unavailable.keys():  # Some are back, and the rest may follow.
            if self._recovering_since is None:
                self._recovering_since = now
            if now - self._recovering_since < _RECOVERY_SECONDS:
                return self._unavailable
        self._unavailable, self._recovering_since = reasons, None
        return reasons

    def log(self, standings: Mapping[str, Standing]) -> None:
        for field, standing in standings.items():
            if standing.problem and standing.problem != self._logged.get(field):
                self._logged[field] = standing.problem
                logger.warning("the cluster's %s are unavailable: %s", field, standing.problem)
            elif standing.is_current and field in self._logged:
                del self._logged[field]
                logger.warning("the cluster's %s are available again", field)


def _reason(standing: Standing, outage: str | None) -> str | None:
    if standing.is_current:
        return None
    if not standing.has_first_answer:
        return standing.problem or outage or "a first list has not arrived from the Kubernetes API"
    return standing.problem or outage
