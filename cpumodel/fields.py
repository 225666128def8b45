"""Typed access to parsed JSON or YAML, in which YAML's scalars are still strings. Errors name the field."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from cpumodel.cpuset import CpuSet
from cpumodel.quantity import parse_millicores
from cpumodel.text import clean, excerpt

T = TypeVar("T")

_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class Fields:
    """One mapping. A getter takes the keys that lead to a value, and gives `None` or nothing where it is unset.

    A cluster's pods take millions of lookups, so a place is put into words only when it is asked for.
    """

    __slots__ = ("_place", "raw")

    def __init__(self, value: object, place: str | _Path = "") -> None:
        self._place = place
        self.raw: dict[str, Any] = value if isinstance(value, dict) else {}
        if self.raw is not value and not _is_unset(value):
            raise ValueError(f"{self.place or 'it'} should be a mapping")

    def __bool__(self) -> bool:
        return bool(self.raw)

    @property
    def place(self) -> str:
        if isinstance(self._place, str):
            return self._place
        parent, keys, index = self._place
        return parent._place_of(*keys) + ("" if index is None else f"[{index}]")

    def child(self, *keys: str) -> Fields:
        return Fields(self._value(keys), (self, keys, None))

    def holding(self, raw: dict[str, Any]) -> Fields:
        """Other values, for which errors name this place."""
        return Fields(raw, self._place)

    def children(self, *keys: str) -> list[Fields]:
        items = self._list(keys)
        return [Fields(item, (self, keys, index)) for index, item in enumerate(items)] if items else []

    def texts(self, *keys: str) -> list[str]:
        return [clean(self._scalar(item, keys)) for item in self._list(keys)]

    def text_map(self, *keys: str) -> dict[str, str]:
        """Such as labels. An empty value stays, as an empty string."""
        raw = self.child(*keys).raw if keys else self.raw
        return {clean(k): clean(v if type(v) is str else self._scalar(v, (*keys, k))) for k, v in raw.items()}

    def parsed(self, parse: Callable[[str], T], *keys: str) -> T | None:
        """The whole value, however long, through a parser that raises `ValueError`."""
        value = self._value(keys)
        if value is None or value == "":
            return None
        text = value if type(value) is str else self._scalar(value, keys)
        try:
            return parse(text)
        except ValueError as error:
            raise ValueError(f"{self._place_of(*keys)}: {error}") from error

    def text(self, *keys: str) -> str | None:
        value = self._value(keys)
        if value is None or value == "":
            return None
        return clean(value if type(value) is str else self._scalar(value, keys))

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

    def _value(self, keys: tuple[str, ...]) -> Any:
        if len(keys) == 1:
            return self.raw.get(keys[0])
        value: Any = self.raw
        for depth, key in enumerate(keys):
            if not isinstance(value, dict):
                if _is_unset(value):
                    return None
                raise ValueError(f"{self._place_of(*keys[:depth])} should be a mapping")
            value = value.get(key)
        return value

    def _list(self, keys: tuple[str, ...]) -> Sequence[Any]:
        value = self._value(keys)
        if isinstance(value, list):
            return value
        if _is_unset(value):
            return ()
        raise ValueError(f"{self._place_of(*keys)} should be a list")

    def _scalar(self, value: object, keys: tuple[str, ...]) -> str:
        if isinstance(value, dict | list):
            raise ValueError(f"{self._place_of(*keys)} should be a single value")
        return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)

    def _place_of(self, *keys: str) -> str:
        return ".".join([self.place, *(clean(key)[:100] for key in keys)]).lstrip(".")


_Path = tuple[Fields, tuple[str, ...], int | None]  # A parent, the keys from there, and a position in that list.


def _is_unset(value: object) -> bool:
    return value is None or value == ""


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
