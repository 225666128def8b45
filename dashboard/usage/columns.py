"""Binary columns whose value is compressed already, or is too short-lived to be worth it."""

from functools import cache
from typing import Any, TypeVar, cast

from cpumodel.codec import msgpack_decoder, to_msgpack
from dashboard.history.packing import Blob

T = TypeVar("T")

_MSGPACK = b"\0"  # A later release can add a format and still read this one.
_decoder = cache(msgpack_decoder)


def to_column(value: object) -> bytes:
    return _MSGPACK + to_msgpack(value)


def from_column(blob: Blob, kind: type[T]) -> T:
    if bytes(blob[:1]) != _MSGPACK:
        raise ValueError("the store was written by a newer release of CoreAtlas")
    return cast(T, _decoder(cast(Any, kind)).decode(blob[1:]))
