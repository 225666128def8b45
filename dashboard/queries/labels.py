"""Picks nodes by their labels."""

import re
from collections.abc import Sequence
from typing import Any

from django.db.models import OuterRef, Q, QuerySet, Subquery

from cpumodel.moments import LAST_MOMENT
from cpumodel.selector import Requirement
from dashboard.history.models import Node, ProfileVersion


def selected_nodes(selector: Sequence[Requirement], at: int | None) -> QuerySet[Any]:
    """By the labels last known at that moment. A node whose labels are unknown matches no selector."""
    known = ProfileVersion.objects.filter(node=OuterRef("pk"), start__lte=LAST_MOMENT if at is None else at)
    labels = Subquery(known.exclude(labels=None).order_by("-start").values("labels")[:1])
    nodes = Node.objects.alias(its_labels=labels).filter(its_labels__isnull=False)
    for key, values, is_negated in selector:
        value = "" if values is None else f"({'|'.join(map(re.escape, values))}),"
        # SQLite's LIKE ignores case, and labels do not.
        has_it = Q(its_labels__regex=f",{re.escape(key)}={value}")
        nodes = nodes.filter(~has_it if is_negated else has_it)
    return nodes.values("pk")
