"""Conditions that several questions share."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from django.db import connection
from django.db.models import (
    BooleanField,
    Expression,
    ExpressionWrapper,
    F,
    Model,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    Value,
)
from django.db.models.functions import Collate, StrIndex, Substr
from django.db.models.lookups import GreaterThan, In, LessThan

from cpumodel.timeline import GAP_MS

M = TypeVar("M", bound=Model)
T = TypeVar("T")
_PER_QUERY = 200


class Period(NamedTuple):
    """From `start` up to but not including `end`. A moment is a period of one millisecond."""

    start: int
    end: int

    @staticmethod
    def moment(at: int) -> "Period":
        return Period(at, at + 1)


class TooLargeError(ValueError):
    """A question would read more than its limit."""


def lasting_in(period: Period) -> Q:
    """Intervals that overlap the period. An open one lasts only until its node's gap, which may not be written yet."""
    still_open = Q(end=None, node__heard_at__gt=period.start - GAP_MS)
    # The sum keeps the store off the index of starts, in which it would read everything before the period.
    return Q(LessThan(F("start") + 0, period.end)) & (still_open | Q(end__gt=period.start))


def lasting_now(now: int) -> Q:
    # No condition on the start: a node's clock may be a little ahead.
    return Q(end=None, node__heard_at__gt=now - GAP_MS)


def has_cpu(cpu: int) -> Q:
    digits = [f"{digit:x}" for digit in range(16) if digit >> cpu % 4 & 1]
    return Q(In(Substr("cpu_mask", cpu // 4 + 1, 1), digits))


def has_text(column: str, text: str) -> Q:
    """SQLite's LIKE would ignore case, and its REGEXP calls Python for each row."""
    return Q(GreaterThan(StrIndex(column, Value(text)), 0))


def newest_meets(versions: QuerySet[Any], condition: Q) -> Subquery:
    """For filtering nodes by the last of their versions. It is one step down an index, whatever the condition."""
    newest = versions.filter(node=OuterRef("pk")).order_by("-start")
    return Subquery(newest.annotate(is_met=ExpressionWrapper(condition, BooleanField())).values("is_met")[:1])


def matching(rows: QuerySet[M], **wanted: Any) -> QuerySet[M]:
    """Filter by the arguments that were given."""
    return rows.filter(**{lookup: value for lookup, value in wanted.items() if value is not None})


def batches(items: Sequence[T], size: int = _PER_QUERY) -> Iterator[Sequence[T]]:
    """As many at a time as one query should name."""
    return (items[first : first + size] for first in range(0, len(items), size))


def with_node(rows: QuerySet[M]) -> QuerySet[M]:
    return rows.select_related("node")


def bytewise(text: F | Expression) -> F | Expression:
    """Sort as SQLite does, whatever PostgreSQL's locale."""
    return Collate(text, "C") if connection.vendor == "postgresql" else text
