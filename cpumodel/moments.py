"""Moments are whole milliseconds since 1970 inside CoreAtlas, so that they compare exactly wherever they are stored."""

from datetime import UTC, datetime, timedelta

SECOND = 1000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR
LAST_MOMENT = 253_402_300_799_000  # The end of the year 9999.

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def to_datetime(moment: int) -> datetime:
    return _EPOCH + timedelta(milliseconds=moment)


def to_moment(time: datetime) -> int:
    return (time - _EPOCH) // timedelta(milliseconds=1)


def rfc3339(moment: int) -> str:
    return to_datetime(moment).isoformat().replace("+00:00", "Z")
