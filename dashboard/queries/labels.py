"""Picks nodes by their labels."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Q, QuerySet, Subquery

from cpumodel.moments import LAST_MOMENT
from cpumodel.selector import Requirement
from dashboard.history.models import Node, ProfileVersion
from dashboard.queries.common import has_text, newest_meets


def selected_nodes(selector: Sequence[Requirement], at: int | None) -> QuerySet[Any]:
    """By the labels last known at that moment. A node whose labels are unknown matches no selector."""
    return Node.objects.filter(is_selected(selector, at)).values("pk")


def is_selected(selector: Sequence[Requirement], at: int | None) -> Subquery:
    """The same as a condition on nodes, with which a page can end the search once it is full."""
    known = ProfileVersion.objects.filter(start__lte=LAST_MOMENT if at is None else at).exclude(labels=None)
    return newest_meets(known, Q(*map(_meets, selector)))


def _meets(requirement: Requirement) -> Q:
    key, values, is_negated = requirement
    endings = [""] if values is None else [f"{value}," for value in dict.fromkeys(values)]
    has_it = Q(*(has_text("labels", f",{key}={ending}") for ending in endings), _connector=Q.OR)
    return ~has_it if is_negated else has_it
