"""The outlines of many nodes. The present ones are in the store, and those of a past moment are made on demand."""

from collections.abc import Iterator
from typing import Any, Generic, NamedTuple

from django.db.models import QuerySet
from msgspec.structs import replace

from cpumodel.assemble import document_of
from cpumodel.fit.sites import Site
from cpumodel.moments import to_datetime
from cpumodel.outline import Admission, Part, is_readable, outline_of, part_in
from cpumodel.timeline import GAP_MS
from dashboard.history.at_once import at_once
from dashboard.history.sql import Row
from dashboard.queries.states import Stored, stored

_PER_READ = 1000  # About 2 MB.
_MOST_MADE = 12_000  # About 30 MB.
_made: dict[tuple[str, bytes, bytes], bytes] = {}  # By node, and the digests of its report and its objects.


class Outlined(NamedTuple, Generic[Part]):
    """That of a node that `is_silent` is its last known one."""

    pk: int
    name: str
    simulated: bool
    heard_at: int
    is_silent: bool
    part: Part


def outlines(nodes: QuerySet[Any], at: int | None, now: int, part: type[Part]) -> Iterator[Outlined[Part]]:
    """In no particular order."""
    if at is None:
        lacking = []
        for pk, name, simulated, heard_at, blob in _present(nodes):
            if is_readable(outline := bytes(blob or b"")):
                yield Outlined(pk, name, simulated, heard_at, now >= heard_at + GAP_MS, part_in(outline, part))
            else:
                lacking.append(name)
    else:
        lacking = list(nodes.values_list("name", flat=True))
    for one in stored(lacking, at, now):
        node = one.node
        yield Outlined(node.pk, node.name, node.simulated, one.heard_at, one.is_silent, part_in(_make(one), part))


def site_in(one: Outlined[Admission]) -> Site:
    site = replace(one.part.site, simulated=one.simulated)
    return site.silenced() if one.is_silent else site


def _present(nodes: QuerySet[Any]) -> Iterator[Row]:
    rows = at_once(nodes.order_by("pk").values_list("pk", "name", "simulated", "heard_at", "overview__outline"))
    some = list(rows[:_PER_READ])
    yield from some
    while len(some) == _PER_READ:
        some = list(rows.filter(pk__gt=some[-1][0])[:_PER_READ])
        yield from some


def _make(one: Stored) -> bytes:
    key = (one.node.name, bytes(one.report.digest), bytes(one.version.digest) if one.version else b"")
    if (outline := _made.get(key)) is None:
        if len(_made) >= _MOST_MADE:
            _made.clear()
        state = one.explain()
        outline = _made[key] = outline_of(state, document_of(state, to_datetime(one.report.at)))
    return outline
