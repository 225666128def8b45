"""How values are kept in binary columns."""

import zlib
from functools import cache
from typing import Any, TypeVar, cast

from cpumodel.codec import msgpack_decoder, to_msgpack
from cpumodel.cpuset import CpuSet

T = TypeVar("T")
Blob = bytes | memoryview

_ZLIB_MSGPACK = b"\1"  # A later release can add a format and still read this one.
_decoder = cache(msgpack_decoder)


def pack(value: object) -> bytes:
    return _ZLIB_MSGPACK + zlib.compress(to_msgpack(value), 1)


def unpack(blob: Blob, kind: type[T]) -> T:
    if bytes(blob[:1]) != _ZLIB_MSGPACK:
        raise ValueError("the store was written by a newer release of CoreAtlas")
    return cast(T, _decoder(cast(Any, kind)).decode(zlib.decompress(blob[1:])))


def cpu_mask(cpus: CpuSet) -> str:
    """Hex digits with CPUs 0 to 3 first, so that any SQL database can test one CPU with `substr`."""
    return f"{cpus.bits:x}"[::-1]


def cpus_in_mask(mask: str) -> CpuSet:
    return CpuSet(int(mask[::-1], 16))
