"""How values are kept in binary columns."""

from functools import cache
from typing import Any, TypeVar, cast

import zstandard

from cpumodel.codec import msgpack_decoder, to_msgpack
from cpumodel.cpuset import CpuSet

T = TypeVar("T")
Blob = bytes | memoryview

_WHOLE, _DIFFERENCE = b"\1", b"\2"  # A later release can add a format and still read these.
_LEVEL = 1
_DIFFERENCE_LEVEL = 3
_decoder = cache(msgpack_decoder)


def pack(value: object) -> bytes:
    return compressed(to_msgpack(value))


def unpack(blob: Blob, kind: type[T]) -> T:
    return decoded(decompressed(blob), kind)


def decoded(encoded: bytes, kind: type[T]) -> T:
    return cast(T, _decoder(cast(Any, kind)).decode(encoded))


def compressed(encoded: bytes) -> bytes:
    return _WHOLE + zstandard.compress(encoded, _LEVEL)


def decompressed(blob: Blob) -> bytes:
    if blob[:1] != _WHOLE:
        raise ValueError("the store was written by a newer release of CoreAtlas")
    return zstandard.decompress(blob[1:])


def difference(encoded: bytes, base: bytes) -> bytes:
    """Only what `base` lacks. It cannot be read without it."""
    return _DIFFERENCE + zstandard.ZstdCompressor(_DIFFERENCE_LEVEL, _dictionary(base)).compress(encoded)


def is_difference(blob: Blob) -> bool:
    return blob[:1] == _DIFFERENCE


def restored(blob: Blob, base: bytes) -> bytes:
    return zstandard.ZstdDecompressor(_dictionary(base)).decompress(blob[1:])


def cpu_mask(cpus: CpuSet) -> str:
    """Hex digits with CPUs 0 to 3 first, so that any SQL database can test one CPU with `substr`."""
    return f"{cpus.bits:x}"[::-1]


def cpus_in_mask(mask: str) -> CpuSet:
    return CpuSet(int(mask[::-1], 16))


def _dictionary(base: bytes) -> zstandard.ZstdCompressionDict:
    return zstandard.ZstdCompressionDict(base, zstandard.DICT_TYPE_RAWCONTENT)
