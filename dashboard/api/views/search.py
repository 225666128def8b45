from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from cpumodel.cpuset import CpuSet
from dashboard import clock
from dashboard.accounts.authentication import open_to_tenants, tenant_of
from dashboard.api import examples, parameters
from dashboard.api.schema import operation
from dashboard.history.documents import present_nodes, summary_json, with_summaries
from dashboard.live.roster import Roster
from dashboard.search.everything import search
from dashboard.search.shapes import EndedPod, Found, FoundPod
from dashboard.search.words import MAX_WORDS, parse_words

_EXAMPLE = Found(
    nodes=[],
    pods=[FoundPod("core5g", "upf-0", "start", "edge-07", False, False, CpuSet.parse("1,3"))],
    ended_pods=[EndedPod("core5g", "upf-1", "start", "edge-08", False, examples.NODE.observed_at)],
    namespaces=[],
    findings=[],
    more=[],
)


class SearchQuery(parameters.Query):
    q = serializers.CharField(max_length=1000, help_text=f"Up to {MAX_WORDS} words, each of which must be in a name.")
    limit = serializers.IntegerField(min_value=1, max_value=50, default=10, help_text="Results of each kind.")

    def validate_q(self, text: str) -> list[str]:
        words = parse_words(text)
        if not 1 <= len(words) <= MAX_WORDS:
            raise ValidationError(f"Give from 1 to {MAX_WORDS} words.")
        return words


@open_to_tenants
class SearchView(APIView):
    @operation("search", "Find nodes, pods, namespaces and findings by name", SearchQuery, {200: Found}, _EXAMPLE)
    def get(self, request: Request) -> Response:
        now = clock.now()
        query = SearchQuery.read(request, now)
        return Response(search(_summaries(request), query["q"], query["limit"], tenant_of(request.user), now))


def _summaries(request: Request) -> dict[str, bytes]:
    """The live feed has them in memory, unless it has just started or may have missed some news."""
    roster: Roster | None = getattr(request, "scope", {}).get("state", {}).get("roster")
    if roster and (summaries := roster.summaries()) is not None:
        return summaries
    return {node.name: bytes(summary_json(node)) for node in with_summaries(present_nodes())}
