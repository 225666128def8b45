"""Picks nodes by their labels."""

from collections.abc import Sequence
from typing import Any

from django.db.models import BooleanField, ExpressionWrapper, OuterRef, Q, QuerySet, Subquery

from cpumodel.moments import LAST_MOMENT
from cpumodel.selector import Requirement
from dashboard.history.models import Node, ProfileVersion
from dashboard.queries.common import has_text


def selected_nodes(selector: Sequence[Requirement], at: int | None) -> QuerySet[Any]:
    """By the labels last known at that moment. A node whose labels are unknown matches no selector."""
    known = ProfileVersion.objects.filter(node=OuterRef("pk"), start__lte=LAST_MOMENT if at is None else at)
    is_met = ExpressionWrapper(Q(*map(_meets, selector)), BooleanField())
    verdict = Subquery(known.exclude(labels=None).order_by("-start").annotate(is_met=is_met).values("is_met")[:1])
    return Node.objects.alias(is_selected=verdict).filter(is_selected=True).values("pk")


def _meets(requirement: Requirement) -> Q:
    key, values, is_negated = requirement
    endings = [""] if values is None else [f"{value}," for value in dict.fromkeys(values)]
    has_it = Q(*(has_text("labels", f",{key}={ending}") for ending in endings), _connector=Q.OR)
    return ~has_it if is_negated else has_it
