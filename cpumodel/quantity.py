"""Kubernetes quantities and Go durations."""

import math
import re
from fractions import Fraction
from functools import lru_cache

from cpumodel.text import excerpt

_NUMBER = r"(?:[0-9]{1,18}(?:\.[0-9]{0,18})?|\.[0-9]{1,18})"
_QUANTITY = re.compile(rf"\+?({_NUMBER})(?:[eE]([+-]?[0-9]{{1,2}})|([numkMGTPE]|[KMGTPE]i))?")
_SUFFIXES = {
    **{suffix: Fraction(1000) ** power for power, suffix in enumerate(["n", "u", "m", "", *"kMGTPE"], start=-3)},
    **{f"{letter}i": Fraction(1024) ** power for power, letter in enumerate("KMGTPE", start=1)},
}
_DURATION_PART = re.compile(rf"({_NUMBER})(ns|us|µs|ms|s|m|h)")
_UNIT_SECONDS = {"ns": 1e-9, "us": 1e-6, "µs": 1e-6, "ms": 1e-3, "s": 1, "m": 60, "h": 3600}


def parse_millicores(text: str) -> int:
    """Read a CPU quantity such as `2`, `1.5` or `500m`, rounding up as Kubernetes does."""
    return parse_amount(text, "a CPU quantity such as 2 or 500m")


def parse_amount(text: str, expected: str = "a quantity such as 2, 500m or 4Gi") -> int:
    """Any quantity, in thousandths."""
    try:
        return _thousandths(text.strip())
    except ValueError:
        raise ValueError(f"{excerpt(text)} is not {expected}") from None


@lru_cache(maxsize=4096)  # Exact arithmetic is slow, and a cluster's pods repeat few amounts.
def _thousandths(text: str) -> int:
    match = _QUANTITY.fullmatch(text)
    if not match:
        raise ValueError(text)
    scale = Fraction(10) ** int(match[2]) if match[2] else _SUFFIXES[match[3] or ""]
    return math.ceil(Fraction(match[1]) * scale * 1000)


def parse_duration_seconds(text: str) -> float:
    """Read a duration such as `10s` or `1m30s`."""
    text = text.strip()
    if text != "0" and (not text or _DURATION_PART.sub("", text)):
        raise ValueError(f"{excerpt(text)} is not a duration such as 10s or 1m30s")
    return sum(float(number) * _UNIT_SECONDS[unit] for number, unit in _DURATION_PART.findall(text))
