from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any, Literal

from django.contrib.auth import update_session_auth_hash
from django.db import IntegrityError, transaction
from django.db.models import F, QuerySet
from drf_spectacular.utils import OpenApiResponse, extend_schema_view
from msgspec import Struct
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
from dashboard.accounts.credentials import end_sessions
from dashboard.accounts.validation import active_admins, check_user_name, people, set_access
from dashboard.api import parameters
from dashboard.api.bodies import Body
from dashboard.api.errors import ConflictError, found
from dashboard.api.lists import ListView
from dashboard.api.schema import Problem, list_operation, operation
from dashboard.audit.middleware import name_target
from dashboard.queries.common import bytewise

_ROLES = ["viewer", "operator", "admin"]
_NOT_FOUND = {404: OpenApiResponse(Problem, "There is no such user.")}
_LAST_ADMIN = {409: OpenApiResponse(Problem, "It would leave no active user with the role admin.")}


class User(Struct, kw_only=True):
    """`namespaces` is null unless the user is a viewer who is limited to them."""

    id: int
    name: str
    role: Literal["viewer", "operator", "admin"]
    namespaces: list[str] | None
    active: bool
    sign_in: Literal["password", "oidc"]
    created_at: datetime
    last_sign_in_at: datetime | None


_EXAMPLE = User(
    id=3,
    name="core5g-on-call",
    role="viewer",
    namespaces=["core5g"],
    active=True,
    sign_in="password",
    created_at=to_datetime(1767582720000),
    last_sign_in_at=None,
)


class UserChange(Body):
    role = serializers.ChoiceField(_ROLES)
    password = serializers.CharField(max_length=1000, trim_whitespace=False)
    namespaces = Namespaces()
    active = serializers.BooleanField(required=False, help_text="An inactive user is signed out and cannot sign in.")


class NewUser(UserChange):
    name = serializers.CharField(max_length=150, help_text="Letters, digits and `@.+-_`.")


@extend_schema_view(get=list_operation("listUsers", "The users, by name", parameters.PageQuery, [_EXAMPLE]))
class UserList(ListView):
    permission_classes = [CanAdminister]
    query = parameters.PageQuery
    table_name = "users"

    def find(self, filters: dict[str, Any], now: int) -> tuple[QuerySet[Any], str]:
        return people().select_related("identity").annotate(position=bytewise(F("username"))), "position"

    def describe(self, rows: list[Any], filters: dict[str, Any], now: int) -> Sequence[object]:
        return [_described(row) for row in rows]

    @operation("createUser", "Add a user", None, {201: User, 415: Problem}, request=NewUser)
    def post(self, request: Request) -> Response:
        fields = NewUser.read(request)
        # The sign-in form is normalised in the same way.
        user = models.User(username=models.User.normalize_username(fields["name"]))
        check_user_name(user.username)
        set_access(user, fields["role"], fields.get("namespaces"), fields["password"])
        user.is_active = fields.get("active", True)
        try:
            with transaction.atomic():
                user.save()
        except IntegrityError as error:
            raise ValidationError({"name": ["A user of this name exists."]}) from error
        return Response(_described(user), status=201)


class UserDetail(APIView):
    permission_classes = [CanAdminister]

    @operation("getUser", "One user", None, {200: User, **_NOT_FOUND}, _EXAMPLE)
    def get(self, request: Request, id: int) -> Response:
        parameters.Query.read(request, clock.now())
        return Response(_described(_user(id)))

    @operation(
        "changeUser", "Change a user", None, {200: User, 415: Problem, **_NOT_FOUND, **_LAST_ADMIN}, request=UserChange
    )
    def patch(self, request: Request, id: int) -> Response:
        """What is left out stays. A new password ends the user's other sessions."""
        fields = UserChange.read(request, partial=True)
        with _leaving_an_admin(id) as user:
            if fields.keys() - {"active"}:
                namespaces = fields.get("namespaces", user.namespaces)
                set_access(user, fields.get("role", user.role), namespaces, fields.get("password"))
            if fields.get("active", user.is_active) != user.is_active:
                user.is_active = fields["active"]
                end_sessions(user)
            user.save()
        if "password" in fields and request.user == user and user.is_active:
            update_session_auth_hash(request._request, user)
        return Response(_described(user))

    @operation("removeUser", "Remove a user", None, {204: None, **_NOT_FOUND, **_LAST_ADMIN})
    def delete(self, request: Request, id: int) -> Response:
        """One who signs in through OIDC can come back; deactivate them instead."""
        parameters.Query.read(request, clock.now())
        with _leaving_an_admin(id) as user:
            name_target(request, user.username)
            user.delete()
        return Response(status=204)


@contextmanager
def _leaving_an_admin(identity: int) -> Iterator[models.User]:
    with transaction.atomic():
        # The lock keeps two admins from removing each other at once.
        admins = list(active_admins().select_for_update().order_by("pk"))
        yield _user(identity, people().select_for_update())
        if admins and not active_admins().exists():
            raise ConflictError("This is the last active admin. Make another user an admin first.")


def _user(identity: int, among: QuerySet[models.User] | None = None) -> models.User:
    return found(people() if among is None else among, identity, "There is no such user.")


def _described(row: Any) -> User:
    return User(
        id=row.pk,
        name=row.username,
        role=row.role,
        namespaces=row.namespaces,
        active=row.is_active,
        sign_in="oidc" if row.is_from_provider else "password",
        created_at=row.date_joined,
        last_sign_in_at=row.last_login,
    )
