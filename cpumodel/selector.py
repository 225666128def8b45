"""Kubernetes label selectors."""

import re
from typing import NamedTuple

from cpumodel.text import excerpt

_KEY = r"(?P<key>[A-Za-z0-9][A-Za-z0-9./_-]*)"
_VALUE = r"[A-Za-z0-9._-]*"
_FORMS = (
    re.compile(rf"(?P<op>!?)\s*{_KEY}"),
    re.compile(rf"{_KEY}\s*(?P<op>==|!=|=)\s*(?P<values>{_VALUE})"),
    re.compile(rf"{_KEY}\s+(?P<op>in|notin)\s*\((?P<values>[A-Za-z0-9._,\s-]+)\)"),
)
_BETWEEN_REQUIREMENTS = re.compile(r",(?![^(]*\))")
_MOST_REQUIREMENTS = 20
_LONGEST = 1000


class Requirement(NamedTuple):
    """The label exists, with one of `values` if they are given; or, if `is_negated`, that is not so."""

    key: str
    values: tuple[str, ...] | None
    is_negated: bool


def parse_selector(text: str) -> list[Requirement]:
    parts = _BETWEEN_REQUIREMENTS.split(text[: _LONGEST + 1])
    if len(parts) > _MOST_REQUIREMENTS or len(text) > _LONGEST:
        raise ValueError(f"a selector may have {_MOST_REQUIREMENTS} requirements and {_LONGEST} characters")
    return [_requirement(part.strip()) for part in parts]


def _requirement(text: str) -> Requirement:
    match = next(filter(None, (form.fullmatch(text) for form in _FORMS)), None)
    if match is None:
        raise ValueError(
            f"{excerpt(text)} is not a requirement such as pool=ran, pool!=ran, pool in (a,b), pool or !pool"
        )
    listed = match.groupdict().get("values")
    values = None if listed is None else tuple(value.strip() for value in listed.split(","))
    return Requirement(match["key"], values, match["op"] in ("!", "!=", "notin"))
