"""What a client may send; docs/live-feed.md describes it."""

from typing import Annotated

from msgspec import Meta, Struct

_Name = Annotated[str, Meta(max_length=1000)]
_Word = Annotated[str, Meta(min_length=1, max_length=1000)]


class OfFleet(Struct, tag_field="subscribe", tag="fleet"):
    pass


class OfNode(Struct, tag_field="subscribe", tag="node"):
    name: _Name


class OfMap(Struct, tag_field="subscribe", tag="map"):
    """With `keep`, a client that follows the map already is sent only what it lacks."""

    keep: bool = False
    detail: Annotated[frozenset[_Name], Meta(max_length=200)] = frozenset()
    levels: bool = False
    search: Annotated[tuple[_Word, ...], Meta(max_length=8)] = ()


Subscription = OfFleet | OfNode | OfMap
