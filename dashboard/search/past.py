"""Finds namespaces, and pods that have ended, in the assignments. There are millions, so it goes by their index."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from django.db.models import Count, F, Max, Q, QuerySet
from django.db.models.expressions import RawSQL

from cpumodel.moments import to_datetime
from cpumodel.tenants.tenant import Tenant
from dashboard.history import sql
from dashboard.history.models import Assignment
from dashboard.live.matches import pods_in
from dashboard.queries.assignments import end_of
from dashboard.queries.common import with_node
from dashboard.queries.tenants import own_rows
from dashboard.search.shapes import EndedPod, FoundNamespace
from dashboard.search.words import match_of, rank

_MOST_ROWS = 2000
# Sorts after the rest of any name, also in PostgreSQL's usual locales, where "~" comes before the letters.
_LAST_ENDING = "z" * 254
# One step through the index for each namespace. DISTINCT would pass every row.
_NAMESPACES = """
    WITH RECURSIVE known(name) AS (
        SELECT MIN(namespace) FROM history_assignment
        UNION ALL
        SELECT (SELECT MIN(namespace) FROM history_assignment WHERE namespace > name) FROM known WHERE name IS NOT NULL
    )
    SELECT name FROM known WHERE name IS NOT NULL
"""


def find_namespaces(words: Sequence[str], limit: int, tenant: Tenant | None) -> list[FoundNamespace]:
    words = [word.removesuffix("/") for word in words]
    if tenant:
        names = list(tenant.namespaces)
    else:  # LIKE only narrows: it takes some characters for wildcards.
        names = [name for (name,) in sql.fetch(f"{_NAMESPACES} AND name LIKE %s", [f"%{words[0]}%"])]
    found = (FoundNamespace(name, match_of(name, words)) for name in names if all(word in name for word in words))
    return sorted(found, key=lambda one: (rank(one.match), len(one.name), one.name))[:limit]


def find_ended_pods(
    summaries: Mapping[str, bytes], words: Sequence[str], limit: int, tenant: Tenant | None, now: int
) -> list[EndedPod]:
    """Those that a word names in full, then those whose name begins with one; of each, the last to end first."""

    def described(names: Iterator[tuple[str, str]]) -> Iterator[EndedPod]:
        for namespace, name in dict.fromkeys(names):
            rows = with_node(Assignment.objects.filter(namespace=namespace, pod=name))
            last, pod = rows.order_by(F("end").desc(nulls_first=True)).first(), f"{namespace}/{name}"
            if last is None or (end := end_of(last, now)) is None:
                continue
            # A gap ends the intervals of a silent node, but its pods are not known to have ended.
            if last.node.name not in summaries or pod not in pods_in(summaries[last.node.name], tenant).pods:
                match = match_of(pod, words)
                yield EndedPod(namespace, name, match, last.node.name, last.node.simulated, to_datetime(end - 1))

    names = (name for ending in ("", _LAST_ENDING) for name in _latest_ended(words, ending, tenant)[: 2 * limit])
    return list(islice(described(names), limit))


def _latest_ended(words: Sequence[str], ending: str, tenant: Tenant | None) -> QuerySet[Assignment, tuple[str, str]]:
    """Of the pods from a word up to that word with `ending`."""
    rows = Assignment.objects.filter(Q(*(Q(pk__in=_named(word, ending, tenant)) for word in words), _connector=Q.OR))
    for word in words:
        rows = rows.filter(Q(subject__contains=word) | Q(node__name__icontains=word))
    pods = rows.values_list("namespace", "pod").alias(lasting=Count("pk", filter=Q(end=None)), ended=Max("end"))
    return pods.filter(lasting=0).order_by("-ended", "namespace", "pod")


def _named(word: str, ending: str, tenant: Tenant | None) -> QuerySet[Assignment]:
    namespace, _, name = word.rpartition("/")
    rows = Assignment.objects.filter(own_rows(tenant), pod__range=(name, name + ending))
    if namespace:
        rows = rows.filter(namespace=namespace)
    elif tenant is None:  # The index begins with the namespace.
        rows = rows.filter(namespace__in=RawSQL(_NAMESPACES, []))
    return rows[:_MOST_ROWS]
