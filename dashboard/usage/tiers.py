"""The resolutions at which usage is kept."""

from typing import NamedTuple

from django.conf import settings

from cpumodel.moments import DAY, HOUR, SECOND


class Tier(NamedTuple):
    """One chunk holds `span_ms` of one node."""

    step_seconds: int
    span_ms: int

    @property
    def step_ms(self) -> int:
        return self.step_seconds * SECOND

    def chunk_start(self, at: int) -> int:
        return at - at % self.span_ms


RAW = Tier(10, HOUR)
FIVE_MINUTES = Tier(300, HOUR)
HOURLY = Tier(3600, DAY)
TIERS = (RAW, FIVE_MINUTES, HOURLY)
ROLL_UPS = ((RAW, FIVE_MINUTES), (FIVE_MINUTES, HOURLY))


def kept_ms(tier: Tier) -> int:
    kept = {
        RAW: settings.USAGE_RAW_HOURS * HOUR,
        FIVE_MINUTES: settings.USAGE_5M_DAYS * DAY,
        HOURLY: settings.USAGE_HOURLY_DAYS * DAY,
    }
    return round(kept[tier])
