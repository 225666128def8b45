"""Times and steps as people type them."""

import re
from datetime import UTC, datetime
from decimal import Decimal

from cpumodel.moments import DAY, HOUR, LAST_MOMENT, MINUTE, SECOND, to_moment
from cpumodel.text import excerpt

_UNITS = {"s": SECOND, "m": MINUTE, "h": HOUR, "d": DAY, "w": 7 * DAY}
_NUMBER = r"[0-9]{1,15}(?:\.[0-9]{1,9})?"
_PART = re.compile(rf"({_NUMBER})([smhdw])")
_DURATION = re.compile(rf"(?:{_NUMBER}[smhdw]){{1,5}}")
# A `+` that was not escaped in a URL arrives as a space.
_CALENDAR = re.compile(r"([0-9]{4}-[0-9]{2}-[0-9]{2})(?:[T ]([0-9]{2}:[0-9:.]{2,15})(Z|[-+ ][0-9]{2}:?[0-9]{2})?)?")


def parse_time(text: str, now: int) -> int:
    """RFC 3339, a date, Unix seconds, `now`, or a time ago such as `-1h30m`. Without an offset a time is in UTC."""
    text = text.strip()
    ago = text.removeprefix("now")
    if text == "now":
        moment = now
    elif ago.startswith("-") and _DURATION.fullmatch(ago[1:]):
        moment = now - _duration_ms(ago[1:])
    elif re.fullmatch(_NUMBER, text):
        moment = int(Decimal(text) * SECOND)
    elif match := _CALENDAR.fullmatch(text.upper()):
        try:
            time = datetime.fromisoformat(f"{match[1]}T{match[2] or '00:00'}{(match[3] or '').replace(' ', '+')}")
        except ValueError as error:
            raise ValueError(f"{excerpt(text)} is not a time: {error}") from error
        moment = to_moment(time if time.tzinfo else time.replace(tzinfo=UTC))
    else:
        raise ValueError(f"{excerpt(text)} is not a time such as 2026-01-05T03:14:00Z, 2026-01-05, 1767582840 or -1h")
    if not 0 <= moment <= LAST_MOMENT:
        raise ValueError(f"{excerpt(text)} is not between the years 1970 and 9999 (a number is Unix seconds)")
    return moment


def parse_step_seconds(text: str) -> int:
    """Whole seconds, as a number or as a duration such as `5m`."""
    duration = f"{text.strip()}s" if re.fullmatch(_NUMBER, text.strip()) else text.strip()
    milliseconds = _duration_ms(duration) if _DURATION.fullmatch(duration) else 0
    if milliseconds % SECOND or not 0 < milliseconds <= 3660 * DAY:
        raise ValueError(f"{excerpt(text)} is not a step in whole seconds, such as 60 or 5m, of at most ten years")
    return milliseconds // SECOND


def parse_expiry(text: str, now: int, longest_days: int) -> int:
    """A time to come, or a duration from now."""
    text = text.strip()
    try:
        is_duration = text.endswith(tuple(_UNITS)) and text.lstrip("+")[0].isdigit()
        moment = now + parse_step_seconds(text.lstrip("+")) * SECOND if is_duration else parse_time(text, now)
    except ValueError as error:
        raise ValueError(f"{excerpt(text)} is not a time, or a duration such as 12h or 7d.") from error
    if not now < moment <= now + longest_days * DAY:
        raise ValueError(f"It must be in the future, and at most {longest_days} days away.")
    return moment


def _duration_ms(text: str) -> int:
    return int(sum(Decimal(number) * _UNITS[unit] for number, unit in _PART.findall(text)))
