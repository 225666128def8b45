"""JSON and msgpack for the model's types, in which a CPU set is its kernel list."""

from typing import Any, TypeVar

import msgspec

from cpumodel.cpuset import CpuSet, format_list, parse_list

T = TypeVar("T")


def _encode_custom(value: object) -> str:
    if isinstance(value, CpuSet):
        return format_list(value.bits)
    if isinstance(value, str):  # msgspec leaves subclasses to this hook.
        return "".join(value)
    raise NotImplementedError(f"cannot encode {type(value).__name__}")


def _decode_custom(_kind: type, value: object) -> CpuSet:
    if not isinstance(value, str):
        raise ValueError("expected a CPU list")
    return parse_list(value)


to_json = msgspec.json.Encoder(enc_hook=_encode_custom).encode
# Sorted keys make equal values equal bytes, which digests rely on.
to_msgpack = msgspec.msgpack.Encoder(enc_hook=_encode_custom, order="deterministic").encode


def to_builtins(value: object) -> Any:
    return msgspec.to_builtins(value, enc_hook=_encode_custom)


def from_json(data: bytes | str, kind: type[T]) -> T:
    return msgspec.json.decode(data, type=kind, dec_hook=_decode_custom)


def msgpack_decoder(kind: Any) -> msgspec.msgpack.Decoder[Any]:
    return msgspec.msgpack.Decoder(kind, dec_hook=_decode_custom)
