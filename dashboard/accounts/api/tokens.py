from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal

from django.db import IntegrityError, transaction
from django.db.models import F, QuerySet
from drf_spectacular.utils import OpenApiResponse, extend_schema_view
from msgspec import Struct
from msgspec.structs import asdict
from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from cpumodel.moments import to_datetime
from dashboard import clock
from dashboard.accounts import models
from dashboard.accounts.api.common import Namespaces
from dashboard.accounts.authentication import CanAdminister
from dashboard.accounts.credentials import create_token
from dashboard.accounts.validation import LONGEST_TOKEN_DAYS, active_admins, check_token_name, limit_for
from dashboard.api import parameters
from dashboard.api.bodies import Body
from dashboard.api.errors import ConflictError, found
from dashboard.api.lists import ListView
from dashboard.api.schema import Problem, list_operation, operation
from dashboard.audit.middleware import name_target
from dashboard.queries.common import bytewise

_NOT_FOUND = {404: OpenApiResponse(Problem, "There is no such token.")}


class Token(Struct, kw_only=True):
    """`namespaces` is null unless it is a viewer's that is limited to them, and `expires_at` if it never expires."""

    id: int
    name: str
    role: Literal["agent", "viewer", "operator", "admin"]
    namespaces: list[str] | None
    created_at: datetime
    expires_at: datetime | None
    expired: bool


class IssuedToken(Token, kw_only=True):
    """The secret is not stored, and cannot be shown again."""

    secret: str


_EXAMPLE = Token(
    id=2,
    name="prometheus",
    role="viewer",
    namespaces=None,
    created_at=to_datetime(1767582720000),
    expires_at=to_datetime(1775358720000),
    expired=False,
)


class NewToken(Body):
    name = serializers.CharField(max_length=100)
    role = serializers.ChoiceField(models.Role.values)
    namespaces = Namespaces()
    expires_at = parameters.Expiry(LONGEST_TOKEN_DAYS, required=False, allow_null=True)


@extend_schema_view(get=list_operation("listTokens", "The tokens, by name", parameters.PageQuery, [_EXAMPLE]))
class TokenList(ListView):
    permission_classes = [CanAdminister]
    query = parameters.PageQuery
    table_name = "tokens"

    def find(self, filters: dict[str, Any], now: int) -> tuple[QuerySet[Any], str]:
        return models.Token.objects.annotate(position=bytewise(F("name"))), "position"

    def describe(self, rows: list[Any], filters: dict[str, Any], now: int) -> Sequence[object]:
        return [_described(row) for row in rows]

    @operation("createToken", "Make a token", None, {201: IssuedToken, 415: Problem}, request=NewToken)
    def post(self, request: Request) -> Response:
        fields = NewToken.read(request)
        name, role, expires_at = fields["name"], fields["role"], fields.get("expires_at")
        check_token_name(name)
        namespaces = limit_for(role, fields.get("namespaces"))
        try:
            with transaction.atomic():
                secret = create_token(name, role, namespaces, expires_at and to_datetime(expires_at))
                token = _described(models.Token.objects.get(name=name))
        except IntegrityError as error:
            raise ValidationError({"name": ["A token of this name exists."]}) from error
        return Response(IssuedToken(**asdict(token), secret=secret), 201, headers={"Cache-Control": "no-store"})


class TokenDetail(APIView):
    permission_classes = [CanAdminister]

    @operation("getToken", "One token", None, {200: Token, **_NOT_FOUND}, _EXAMPLE)
    def get(self, request: Request, id: int) -> Response:
        return Response(_described(_token(request, id)))

    @operation(
        "revokeToken",
        "Revoke a token",
        None,
        {204: None, 409: OpenApiResponse(Problem, "It is the caller's, and no other admin is left."), **_NOT_FOUND},
    )
    def delete(self, request: Request, id: int) -> Response:
        """Its open sockets are closed within seconds."""
        token = _token(request, id)
        name_target(request, token.name)
        others = models.Token.objects.filter(role=models.Role.ADMIN).exclude(pk=id)
        if request.user == token and not active_admins().exists() and all(other.is_expired for other in others):
            raise ConflictError("This token is the last admin. Make another admin user or token first.")
        token.delete()
        return Response(status=204)


def _token(request: Request, identity: int) -> Any:
    parameters.Query.read(request, clock.now())
    return found(models.Token.objects.all(), identity, "There is no such token.")


def _described(row: Any) -> Token:
    return Token(
        id=row.pk,
        name=row.name,
        role=row.role,
        namespaces=row.namespaces,
        created_at=row.created_at,
        expires_at=row.expires_at,
        expired=row.is_expired,
    )
