"""Parses the API's JSON an object at a time.

A page of pods is megabytes. Parsed at once, it would stop every other thread for a tenth of a second.
"""

import json
from typing import Annotated, Any, Generic, NamedTuple, TypedDict, TypeVar

import msgspec

T = TypeVar("T")

_REFUSALS = (msgspec.DecodeError, ValueError)


class Page(NamedTuple):
    """`position` is where the next page begins, and is empty on the last. The items are still text."""

    version: str
    position: str
    items: list[msgspec.Raw]


class _Position(msgspec.Struct):
    version: Annotated[str, msgspec.Meta(min_length=1)] = msgspec.field(name="resourceVersion")
    position: str | None = msgspec.field(name="continue", default=None)


class _List(msgspec.Struct, Generic[T]):
    metadata: _Position
    items: list[T] | None = None


class _Identity(TypedDict, total=False):
    namespace: Any
    name: Any
    uid: Any
    resourceVersion: Any


class _Head(TypedDict, total=False):
    metadata: _Identity


_LIST, _HEAD = msgspec.json.Decoder(_List[msgspec.Raw]), msgspec.json.Decoder(_Head)


def page_in(text: bytes) -> Page:
    try:
        found = _list_in(text)
    except (*_REFUSALS, RecursionError):
        raise ValueError("its answer is not a list") from None
    return Page(found.metadata.version, found.metadata.position or "", found.items or [])


def head_of(item: msgspec.Raw) -> Any:
    """No more of an object than tells which it is, and its version."""
    try:
        return _HEAD.decode(item)
    except _REFUSALS:
        return parse_json(item)


def parse_json(text: bytes | msgspec.Raw) -> Any:
    try:
        return msgspec.json.decode(text)
    except _REFUSALS:  # The server passes some fields on as they were written, such as half of a surrogate pair.
        return json.loads(bytes(text).decode(errors="replace"))


def _list_in(text: bytes) -> _List[msgspec.Raw]:
    try:
        return _LIST.decode(text)
    except _REFUSALS:  # One object that only the lenient parser reads must not stop its kind.
        whole = msgspec.convert(parse_json(text), _List[Any])
        return _List(whole.metadata, [msgspec.Raw(json.dumps(item)) for item in whole.items or ()])
