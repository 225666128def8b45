"""The little of a node that questions about the whole fleet need. It is stored at each change, to be quick to read."""

from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from cpumodel import __version__
from cpumodel.allocator.machine import Machine
from cpumodel.cpuset import CpuSet
from cpumodel.document import NodeDocument, Pool, Unchecked
from cpumodel.fit.sites import Site, bare_site_of
from cpumodel.preflight import Preflight, preflight
from cpumodel.state import NodeState
from cpumodel.traits import Traits, traits_of

# Another release may judge a node otherwise. It makes its own outlines, so their shape is free to change.
_RELEASE = f"{__version__}\n".encode()


class Admission(Struct, frozen=True, gc=False):
    """For fit. The site has no tenants."""

    site: Site


class Room(Admission, frozen=True, gc=False):
    """For capacity. `pools` are the exclusive ones."""

    pools: list[Pool]


class Build(Struct, frozen=True, gc=False):
    """For the odd one out."""

    labels: dict[str, str] | None
    traits: Traits


class Checks(Struct, frozen=True, gc=False):
    preflight: Preflight
    unchecked: list[Unchecked]


Part = TypeVar("Part", Room, Admission, Build, Checks)


def outline_of(state: NodeState, document: NodeDocument) -> bytes:
    """It depends on the report and the objects alone. Whether the node is simulated, and the time, are left open."""
    fields = {
        "site": bare_site_of(state),
        "pools": [pool for pool in state.pools if pool.capacity],
        "labels": document.labels,
        "traits": traits_of(document),
        "preflight": preflight(document),
        "unchecked": document.unchecked,
    }
    return _RELEASE + _ENCODER.encode(fields)


def is_readable(outline: bytes) -> bool:
    return outline.startswith(_RELEASE)


def part_in(outline: bytes, part: type[Part]) -> Part:
    """The other parts are skipped."""
    found: Part = _DECODERS[part].decode(outline[len(_RELEASE) :])
    return found


def _encoded(value: CpuSet | Machine) -> bytes:
    """A CPU set is its bits, which read much faster than its list."""
    return value.packed if isinstance(value, Machine) else value.bits.to_bytes(value.last // 8 + 1)


def _decoded(kind: type, value: bytes) -> CpuSet | Machine:
    return Machine.unpacked(value) if kind is Machine else CpuSet(int.from_bytes(value))


_ENCODER = msgspec.msgpack.Encoder(enc_hook=_encoded)
_DECODERS: dict[type, msgspec.msgpack.Decoder[Any]] = {
    part: msgspec.msgpack.Decoder(part, dec_hook=_decoded) for part in (Admission, Room, Build, Checks)
}
