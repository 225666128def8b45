"""Typed access to parsed JSON or YAML, in which YAML's scalars are still strings. Errors name the field."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from cpumodel.cpuset import CpuSet
from cpumodel.quantity import parse_millicores
from cpumodel.text import clean, excerpt

T = TypeVar("T")

_UNSET = ("", "~", "null", "Null", "NULL")
_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class Fields:
    """One mapping. A getter takes the keys that lead to a value, and gives `None` or nothing where it is unset."""

    def __init__(self, value: object, place: str = "") -> None:
        if not (isinstance(value, dict) or _is_unset(value)):
            raise ValueError(f"{place or 'it'} should be a mapping")
        self.raw: dict[str, Any] = value if isinstance(value, dict) else {}
        self.place = place

    def __bool__(self) -> bool:
        return bool(self.raw)

    def child(self, *keys: str) -> Fields:
        fields = self
        for key in keys:
            fields = Fields(fields.raw.get(key), fields._place_of(key))
        return fields

    def children(self, *keys: str) -> list[Fields]:
        place, items = self._list(keys)
        return [Fields(item, f"{place}[{index}]") for index, item in enumerate(items)]

    def texts(self, *keys: str) -> list[str]:
        place, items = self._list(keys)
        return [_scalar(item, place) for item in items]

    def text_map(self, *keys: str) -> dict[str, str]:
        """Such as labels. An empty value stays, as an empty string."""
        fields = self.child(*keys)
        return {clean(key): _scalar(value, fields._place_of(key)) for key, value in fields.raw.items()}

    def parsed(self, parse: Callable[[str], T], *keys: str) -> T | None:
        """The whole value, however long, through a parser that raises `ValueError`."""
        parent = self.child(*keys[:-1])
        value, place = parent.raw.get(keys[-1]), parent._place_of(keys[-1])
        if _is_unset(value):
            return None
        text = _whole_scalar(value, place)
        try:
            return parse(text)
        except ValueError as error:
            raise ValueError(f"{place}: {error}") from error

    def text(self, *keys: str) -> str | None:
        return self.parsed(clean, *keys)

    def required(self, *keys: str) -> str:
        value = self.text(*keys)
        if value is None:
            raise ValueError(f"{self._place_of('.'.join(keys))} is missing")
        return value

    def integer(self, *keys: str) -> int | None:
        return self.parsed(_parse_integer, *keys)

    def flag(self, *keys: str) -> bool | None:
        return self.parsed(_parse_flag, *keys)

    def cpus(self, *keys: str) -> CpuSet | None:
        return self.parsed(CpuSet.parse, *keys)

    def millicores(self, *keys: str) -> int | None:
        return self.parsed(_parse_bounded_millicores, *keys)

    def _list(self, keys: tuple[str, ...]) -> tuple[str, list[Any]]:
        parent = self.child(*keys[:-1])
        value, place = parent.raw.get(keys[-1]), parent._place_of(keys[-1])
        if not (isinstance(value, list) or _is_unset(value)):
            raise ValueError(f"{place} should be a list")
        return place, value if isinstance(value, list) else []

    def _place_of(self, key: str) -> str:
        return f"{self.place}.{clean(key)[:100]}".lstrip(".")


def _is_unset(value: object) -> bool:
    return value is None or (isinstance(value, str) and value in _UNSET)


def _whole_scalar(value: object, place: str) -> str:
    if isinstance(value, dict | list):
        raise ValueError(f"{place} should be a single value")
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _scalar(value: object, place: str) -> str:
    return clean(_whole_scalar(value, place))


def _parse_integer(text: str) -> int:
    digits = text.strip().removeprefix("-")
    if not (digits.isascii() and digits.isdigit() and len(digits) <= 18):
        raise ValueError(f"{excerpt(text)} is not a whole number")
    return int(text)


def _parse_flag(text: str) -> bool:
    if text.lower() not in _FLAGS:
        raise ValueError(f"{excerpt(text)} is not true or false")
    return _FLAGS[text.lower()]


def _parse_bounded_millicores(text: str) -> int:
    return min(parse_millicores(text), 10**12)
