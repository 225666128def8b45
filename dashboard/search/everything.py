"""One search over all the kinds."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db.models import Case, Count, Q, When
from django.db.models.functions import Length, Lower

from cpumodel.document import SEVERITIES, severity_rank
from cpumodel.rules import CODES
from cpumodel.tenants.tenant import Tenant
from dashboard.history.documents import reporting_nodes
from dashboard.history.entries import unresolved
from dashboard.queries.common import bytewise
from dashboard.queries.findings import accepted_versions
from dashboard.queries.tenants import own_findings
from dashboard.search.past import find_ended_pods, find_namespaces
from dashboard.search.present import find_pods
from dashboard.search.shapes import Found, FoundCode, FoundNode, Kind
from dashboard.search.words import match_of, rank


def search(summaries: Mapping[str, bytes], words: Sequence[str], limit: int, tenant: Tenant | None, now: int) -> Found:
    """`summaries` are those of the present nodes, as JSON."""
    most = limit + 1
    lists: dict[Kind, list[Any]] = {
        "nodes": _find_nodes(words, most),
        "pods": find_pods(summaries, words, most, tenant),
        "ended_pods": find_ended_pods(summaries, words, most, tenant, now),
        "namespaces": find_namespaces(words, most, tenant),
        "findings": _find_codes(words, tenant, now),
    }
    more = [kind for kind, found in lists.items() if len(found) > limit]
    return Found(**{kind: found[:limit] for kind, found in lists.items()}, more=more)


def _find_nodes(words: Sequence[str], limit: int) -> list[FoundNode]:
    """The shorter name first, which puts node-2 before node-10."""
    nodes = reporting_nodes().alias(lower=Lower("name")).filter(*(Q(lower__contains=word) for word in words))
    closeness = Case(When(lower__in=words, then=0), *(When(lower__startswith=w, then=1) for w in words), default=2)
    best = nodes.order_by(closeness, "is_deleted", Length("name"), bytewise(Lower("name")))[:limit]
    return [
        FoundNode(name, match_of(name, words), *flags)
        for name, *flags in best.values_list("name", "simulated", "is_silent", "is_deleted")
    ]


def _find_codes(words: Sequence[str], tenant: Tenant | None, now: int) -> list[FoundCode]:
    codes = [code for code in CODES if all(word in code for word in words)]
    if not codes:
        return []
    rows = unresolved().filter(own_findings(tenant), state="open", code__in=codes)
    counts = {severity: Count("pk", filter=Q(severity=severity)) for severity in SEVERITIES}
    by_code = rows.exclude(pk__in=accepted_versions(None, now)).values("code")
    tallies: dict[str, Any] = {
        row["code"]: row for row in by_code.annotate(nodes=Count("node", distinct=True), **counts)
    }

    def described(code: str) -> FoundCode:
        tally = tallies.get(code, {})
        worst = max((severity for severity in SEVERITIES if tally.get(severity)), key=severity_rank, default=None)
        return FoundCode(code, match_of(code, words), tally.get("nodes", 0), worst)

    return sorted(map(described, codes), key=lambda one: (one.match != "exact", -one.nodes, rank(one.match), one.code))
