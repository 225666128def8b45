from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal

from django.db.models import QuerySet
from django.http import HttpResponse, HttpResponseBase
from drf_spectacular.utils import OpenApiResponse, extend_schema_view
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from cpumodel.answers import NodeDetail
from cpumodel.document import SEVERITIES
from cpumodel.drawing.svg import draw_svg
from cpumodel.moments import rfc3339, to_datetime
from cpumodel.tenants.nodes import node_for
from cpumodel.text import excerpt
from cpumodel.traits import Comparison, compare_nodes
from dashboard import clock
from dashboard.acceptances.ledger import in_force
from dashboard.accounts.authentication import open_to_tenants, tenant_of
from dashboard.api import examples, parameters
from dashboard.api.lists import ListView
from dashboard.api.schema import TEXT, list_operation, operation
from dashboard.history.documents import current_document, reporting_node, with_summaries
from dashboard.history.models import Node
from dashboard.queries.findings import accepted_versions
from dashboard.queries.nodes import NO_SEVERITY, GapError, document_at, find_nodes, summaries_at
from dashboard.queries.served import present_summary, served_node, served_summary


class NoData(Struct):
    """`last_observed_at` is the node's last message before a gap."""

    detail: str
    code: Literal["unknown-node", "gap"]
    last_observed_at: datetime | None = None


NO_DATA = {404: OpenApiResponse(NoData, "There is no such node, or no data for that moment.")}


class NodeQuery(parameters.AtQuery, parameters.ListQuery):
    name = parameters.Names("The node's whole name.")
    search = parameters.text("Part of the node's name.")
    manager = parameters.manager("A CPU manager that runs on the node.")
    severity = parameters.AnyOf(
        "That of the node's worst open finding that is not accepted.", [NO_SEVERITY, *SEVERITIES]
    )
    min_free = parameters.number("At least this many CPUs are free to pin.")
    max_free = parameters.number("At most this many CPUs are free to pin.")
    include_deleted = parameters.switch("Also the nodes that were removed from the cluster.")
    simulated = parameters.switch("Only simulated nodes, or only real ones.")


@extend_schema_view(get=list_operation("listNodes", "Summaries of nodes, by name", NodeQuery, [examples.SUMMARY]))
@open_to_tenants
class NodeList(ListView):
    query = NodeQuery
    table_name = "nodes"
    node_field = "pk"

    def find(self, filters: dict[str, Any], now: int) -> tuple[QuerySet[Any], str]:
        accepted = accepted_versions(filters.get("at"), now) if filters.get("severity") else []
        return with_summaries(find_nodes(**filters, accepted=accepted, tenant=self.tenant)), "position"

    def describe(self, rows: list[Any], filters: dict[str, Any], now: int) -> Sequence[object]:
        at = filters.get("at")
        accepted = in_force(now if at is None else at)
        if at is None:
            return [present_summary(node, accepted, self.tenant) for node in rows]
        return [served_summary(summary, accepted, self.tenant) for summary in summaries_at(rows, at)]


class NodeView(APIView):
    """A route under one node."""

    def node(self, name: str) -> Node:
        node = reporting_node(name)
        if node is None:
            raise Node.DoesNotExist(name)
        return node

    def document(self, request: Request, name: str) -> NodeDetail:
        now = clock.now()
        at = parameters.AtQuery.read(request, now).get("at")
        document = current_document(self.node(name)) if at is None else document_at(self.node(name), at)
        served, tenant = served_node(document, in_force(now if at is None else at, name)), tenant_of(request.user)
        return served if tenant is None else node_for(tenant, served)

    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, Node.DoesNotExist):
            return Response(
                NoData(f"No node of this name has reported: {excerpt(str(exc), 253)}.", "unknown-node"), status=404
            )
        if isinstance(exc, GapError) and exc.heard_at is None:
            return Response(NoData("History has nothing about this node from that early.", "gap"), status=404)
        if isinstance(exc, GapError) and exc.heard_at is not None:
            detail = f"That moment is in a gap: the node had sent nothing since {rfc3339(exc.heard_at)}."
            return Response(NoData(detail, "gap", to_datetime(exc.heard_at)), status=404)
        return super().handle_exception(exc)


@open_to_tenants
class OneNode(NodeView):
    @operation("getNode", "The node document", parameters.AtQuery, {200: NodeDetail, **NO_DATA}, examples.NODE)
    def get(self, request: Request, name: str) -> Response:
        return Response(self.document(request, name))


@open_to_tenants
class NodePicture(NodeView):
    @operation("getNodeSvg", "The node as a picture", parameters.AtQuery, {(200, "image/svg+xml"): TEXT, **NO_DATA})
    def get(self, request: Request, name: str) -> HttpResponseBase:
        return HttpResponse(draw_svg(self.document(request, name)), "image/svg+xml")


@open_to_tenants
class NodeComparison(NodeView):
    @operation(
        "compareNodes", "Two nodes side by side", parameters.AtQuery, {200: Comparison, **NO_DATA}, examples.COMPARISON
    )
    def get(self, request: Request, name: str, other: str) -> Response:
        return Response(compare_nodes([self.document(request, name), self.document(request, other)]))
