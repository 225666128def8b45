from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from cpumodel.wire import NODE_NAME
from dashboard.api.paging import DEFAULT_LIMIT, MAX_LIMIT, Pager
from dashboard.history.documents import current_document, reporting_nodes, summary_json


class _PageQuery(serializers.Serializer[None]):
    limit = serializers.IntegerField(min_value=1, max_value=MAX_LIMIT, default=DEFAULT_LIMIT)


class NodeList(APIView):
    def get(self, request: Request) -> Response:
        query = _PageQuery(data=request.query_params)
        query.is_valid(raise_exception=True)
        pager = Pager("name", query.validated_data["limit"])
        return pager.get_paginated_response([summary_json(node) for node in pager.rows(reporting_nodes(), request)])


class NodeDetail(APIView):
    def get(self, request: Request, name: str) -> Response:
        document = current_document(name) if NODE_NAME.match(name) else None
        if document is None:
            raise NotFound("No node of this name has reported.")
        return Response(document)
