"""What is kept of one object from the API. There may be 250,000 of them, so each is small and needs no collector."""

import hashlib
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from msgspec import Raw, Struct
from msgspec.structs import replace

from cpumodel.codec import msgpack_decoder, to_msgpack
from cpumodel.fields import Fields
from cpumodel.kinds import nodes
from cpumodel.kinds.base import EVERY_NODE, Kind
from cpumodel.object_files import label_of
from cpumodel.objects import ClusterObjects
from cpumodel.text import printable

_OBJECTS = msgpack_decoder(ClusterObjects)


class Entry(Struct, frozen=True, gc=False):
    """It has the trimmed object as msgpack, or else a `problem`."""

    version: str
    nodes: tuple[str, ...]
    packed: bytes
    problem: str | None = None


def key_of(raw: Any) -> bytes:
    names = "/".join([text_at(raw, "metadata", key) for key in ("namespace", "name", "uid")])
    return hashlib.blake2b(names.encode(errors="surrogatepass"), digest_size=15).digest()


def version_of(raw: Any) -> str:
    return text_at(raw, "metadata", "resourceVersion")


def text_at(raw: Any, *keys: str) -> str:
    """Empty where a malformed object has none."""
    for key in keys:
        raw = raw.get(key) if isinstance(raw, dict) else None
    return raw if isinstance(raw, str) else ""


def entry_of(kind: Kind, raw: Any, earlier: Entry | None) -> Entry | None:
    """`None` for an object of no interest."""
    version = version_of(raw)
    try:
        if (trimmed := kind.trim(Fields(raw))) is None:
            return None
        # The encoder leaves its bytes with room to grow, which a copy does not have.
        return Entry(version, _shared(tuple(set(kind.nodes_of(trimmed)))), bytes(memoryview(to_msgpack(trimmed))))
    except Exception as error:  # One object must never stop its kind. Only a `ValueError` is worded for people.
        cause = str(error) if isinstance(error, ValueError) else f"it cannot be read ({type(error).__name__})"
    node = text_at(raw, "metadata", "name") if kind is nodes.KIND else text_at(raw, "spec", "nodeName")
    concerned = (node,) if node else earlier.nodes if earlier else (EVERY_NODE,)
    return Entry(version, concerned, b"", printable(f"{label_of(kind.name, raw)}: {cause}"))


def objects_to_store(entries: Mapping[str, list[Entry]], **notes: Any) -> ClusterObjects:
    """One node's, from its entries by field, and in the order that `objects_for` gives them.

    The pods stay as msgpack, since the store would only encode them again.
    """
    packed = {field: sorted(entry.packed for entry in found if not entry.problem) for field, found in entries.items()}
    lists = {field: list(map(Raw, found)) for field, found in packed.items()}
    pods = lists.pop("pods", None)
    objects: ClusterObjects = _OBJECTS.decode(to_msgpack(lists | notes))
    return replace(objects, pods=pods)


@lru_cache(maxsize=2**15)
def _shared(names: tuple[str, ...]) -> tuple[str, ...]:
    """One tuple for all the pods of a node."""
    return names
